require "abbrev"
require "getoptlong"
require "mutex_m"
require "weakref"

p Abbrev.abbrev(%w[ruby rules]), %w[car cone].abbrev("ca")
held = [1, 2]
p WeakRef.new(held).then { [it.size, it.weakref_alive?, it.__getobj__.equal?(held)] }
p Object.new.extend(Mutex_m).then { |lock| [lock.synchronize { lock.locked? }, lock.locked?] }

[%w[a -vn3 --na=x b --level -l 2 -- -v], %w[--bad], %w[-n], %w[--verbose=1]].each do |words|
  ARGV.replace(words)
  options = GetoptLong.new(["--verbose", "-v", GetoptLong::NO_ARGUMENT], ["--name", "-n", GetoptLong::REQUIRED_ARGUMENT], ["--level", "-l", GetoptLong::OPTIONAL_ARGUMENT])
  options.quiet = true
  options.each { |name, value| p [name, value] }
  p ARGV
rescue GetoptLong::Error => e
  p e.class
end
