# CRuby's side: each line of input is a time allowed, a method's name and places.
require "timeout"
$stdout.sync = true # so that a crash is laid to the right call
Process.setrlimit(:AS, 2 << 30) if RUBY_PLATFORM.include?("linux")
at_exit { $stderr = STDERR }
$stdin.each_line do |line|
  seconds, name, *places = line.split
  name, $name = name.split(":", 2) # for the methods that state a right result
  puts Timeout.timeout(seconds.to_f, Interrupt) { perform([name, *places.map(&:to_i)]) }
rescue Interrupt, NoMemoryError, SystemStackError
  puts "limit"
end
