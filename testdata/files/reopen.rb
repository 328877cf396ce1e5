require "logger"
require "tempfile"

def silently
  kept = $stdout.dup
  $stdout.reopen(File::NULL)
  yield
ensure
  $stdout.reopen(kept)
  kept.close
end

silently { puts "unseen"; STDOUT.print "unseen"; p 1 }
puts "seen"

out, err = $stdout.dup, $stderr.dup
log = Logger.new($stdout, formatter: proc { |*, message| "#{message}\n" })
$stdout.reopen("out.log", "w")
$stdout.sync = true
$stderr.reopen($stdout)
puts "one"
warn "two"
STDOUT << "three" << "\n"
printf("%d\n", 4)
pp({ five: 5 })
log.info("six")
out.puts "still the console"
$stdout.reopen("out.log", "a")
putc "7"
$stdout.reopen(out)
$stderr.reopen(err)
p File.read("out.log"), $stdout.equal?(STDOUT), $stdout.stat.class

Tempfile.create do |file|
  $stdout.reopen(file)
  puts "captured"
  $stdout.flush
  $stdout.reopen(out)
  p File.read(file.path)
end

$stdin.reopen("out.log")
p gets, STDIN.gets, $stdin.readlines.size

File.open("first", "w") do |file|
  file.puts "a"
  file.reopen("second")
  file.puts "b"
  p file.path
end
p File.read("first"), File.read("second")
