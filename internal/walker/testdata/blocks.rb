## once and often
File.open("a") { File.delete("a") } #=> File.open! a, File.delete!
3.times { File.delete("a") } #=> File.delete*
1.tap { File.delete("a") } #=> File.delete!
File.delete("a") while ARGV.pop #=> File.delete*
for disk in [File] do disk.delete("a") end #=> File.delete*
## one helper, two blocks
def run = yield
run { File.read("a") } #=> File.read!
loop { run { File.delete("a") } } #=> File.delete*
run { {} }.delete(1)
## recursion
def a(n) = b(n)
def b(n)
  File.delete("a") #=> File.delete*
  a(n)
end
a(1)
## retry
begin
  File.read("a") #=> File.read*
rescue
  retry
end
## a block that is never called
skip = -> { File.delete("a") }
def ignore = 1
ignore { File.delete("a") }
## a closure sees a later value
disk = {}
erase = -> { disk.delete("a") } #=> File.delete
erase.call
disk = File
erase.()
## a value that comes round a loop
a = b = {}
2.times do
  a.delete("x") #=> File.delete
  a = b
  b = File
end
## break, next and return
def find = [1].each { return File }
find.delete("a") #=> File.delete
[1].each { break File }.read("a") #=> File.read
[1].map { next File }.first.write("a", "b") #=> File.write
## instance_eval and class_eval
File.instance_eval { delete("a") } #=> File.delete!
class A; end
A.class_eval { def go = File.read("a") } #=> File.read
A.new.go
## Method objects and symbols
require "pathname"
["a"].each(&File.method(:delete)) #=> File.delete*
[Pathname.new("a")].each(&:delete) #=> Pathname#delete*
:read.to_proc.call(File, "a") #=> File.read
## curry and composition
->(disk, x) { disk.delete(x) }.curry[File]["a"] #=> File.delete
(-> { File } >> ->(disk) { disk.read("a") }).call #=> File.read
## at_exit sees every later state
disk = {}
at_exit { disk.delete("a") } #=> File.delete
disk = File
disk = {}
## a default proc
h = Hash.new { |_, disk| disk.delete("a") } #=> File.delete*
h[1]
h.values_at(File)
## enumerators
Enumerator.new { |y| y << File }.next.delete("a") #=> File.delete
lines = File.foreach("a") #=> File.foreach
lines.with_index do |line, i| #=> File.foreach
  line.upcase
end
## a lazy block runs later
list = [{}]
lazy = list.lazy.map { |x| x.delete("a") } #=> File.delete
list << File
lazy.to_a
## a script's each
class Disks
  include Enumerable
  def each = yield(File)
end
Disks.new.each_slice(2) { |pair| pair.first.delete("a") } #=> File.delete
Disks.new.to_enum.next.read("a") #=> File.read
## Enumerable on a handle
file = File.open("a") #=> File.open
file.map { |line| line.delete("x") } #=> File#each
## a host keeps a block
require "tools"
disk = {}
subscribe { disk.delete("a") } #=> File.delete
disk = File
publish
## containers
a = "x y".split
b = a.sort_by(&:size)
b << File
b.group_by { 1 }.values.flatten.last.delete("a") #=> File.delete
{ a: [File] }.each { |_, (disk)| disk.read("a") } #=> File.read
[1].each_with_object([]) { |_, list| list << File }.first.write("a", "b") #=> File.write
[1].inject({}) { |memo, _| memo.delete("a"); File } #=> File.delete
[File, "a"].inject(:delete) #=> File.delete
## many containers in one variable
def keep(x) = x
keep([1]); keep([2]); keep([3]); keep([4]); keep([5]); keep([6]); keep([7]); keep([8]); keep([9])
mine = []
keep(mine) << File
mine.first.delete("a") #=> File.delete
## a default proc that is passed on
tree = Hash.new { |hash, key| hash[key] = Hash.new(&hash.default_proc) }
tree[:a][:b][:c] = File
tree.dig(:a, :b, :c).delete("a") #=> File.delete
