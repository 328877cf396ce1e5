## conversions
class A
  def to_s = File.read("a") #=> File.read
  def ==(other) = File.delete("a")
end
puts "#{A.new}"
## comparisons and hashing
class A
  def <=>(other) = File.read("a") #=> File.read
  def hash = File.write("a", "b") #=> File.write
  def ===(other) = other.delete("a") #=> File.delete
end
[A.new].sort
{ A.new => 1 }
case File
when A.new then 1
end
## inspect reaches instance variables
class Inner
  def inspect = File.read("a") #=> File.read
end
class Outer
  def initialize = @inner = Inner.new
end
p Outer.new
## coerce, to_proc, to_ary and deconstruct
class A
  def coerce(n) = File.read("a") #=> File.read
end
class B
  def to_proc = ->(x) { File.delete(x) } #=> File.delete
  def to_ary = [File]
  def deconstruct_keys(keys) = { disk: File }
end
1 + A.new
["a"].each(&B.new)
x, = B.new
x.read("a") #=> File.read
B.new => { disk: }
disk.write("a", "b") #=> File.write
## a copy
class A
  def initialize_copy(other) = File.read("a") #=> File.read
end
A.new.dup
## storing an object calls nothing
class A
  def to_s = File.read("a")
end
list = []
list << A.new
list.size
## redirected output
$stdout = File.open("a", "w") #=> File.open
puts 1 #=> File#write
## a native that calls natives
require "csv"
CSV.read("a") #=> File.open a
csv = CSV.new(File.open("a", "w")) #=> File.open
csv << [1] #=> File#write
## a library in Ruby
require "journal"
journal = Journal.new("log")
journal.note("a") #=> File.write! log
2.times { journal.note("b") } #=> File.write*
journal.around do
  File.read("a") #=> File.read
end
## a library's silence
require "pathname"
Pathname.new("a").parent.delete #=> Pathname#delete
## puts hands its arguments to the puts of $stdout
class Tee
  def write(text) = nil
  def puts(value) = value.go
end
class A
  def go = File.delete("a") #=> File.delete
end
$stdout = Tee.new
puts A.new
