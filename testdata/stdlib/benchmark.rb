def try
  p yield
rescue StandardError, NotImplementedError => e
  puts "#{e.class}: #{e.message}"
end

require "benchmark"
require "stringio"
p Benchmark.realtime { 1 }.class, Benchmark.measure("x") { 1 }.label
times = Benchmark::Tms.new(1.0, 2.0, 0.0, 0.0, 4.0, "t")
puts times, times + times, times / 2, times.format("%n %.1t %r %d", 3)
$stdout = StringIO.new
Benchmark.bm(7) { |x| x.report("a:") { 1 }; x.report("b:") { 2 } }
Benchmark.bm { |x| x.report("long") { 1 } }
Benchmark.bmbm { |x| x.report("a:") { 1 }; x.report("bcd") { 2 } }
text, $stdout = $stdout.string, STDOUT
puts text.tr("1-9", "0")
p Process.clock_gettime(Process::CLOCK_MONOTONIC_RAW).class
