## a class in a variable and a parameter
def forget(store, key) = store.delete(key) #=> File.delete!
forget({ "a" => 1 }, "a")
disk = File
forget(disk, "a")
## a variable that is assigned again
x = File
x = {}
x.delete("a")
## only the class that is made
class Disk
  def save = File.write("a", "b")
end
class Memory
  def save = 1
end
Memory.new.save
## a method hides a function only once it is defined
system("a") #=> system
def system(x) = x
system("b")
## a conditional definition hides nothing
if ARGV.any?
  def system(x) = x
end
system("b") #=> system
## a definition that is removed again
class A
  def system(x) = x
  def go = system("a") #=> system
  remove_method :system
end
A.new.go
## a redefinition
def go = File.delete("a")
def go = 1
go
## a struct's own method
Planet = Struct.new(:name) do
  def system(star) = star
  def describe = system("sun")
end
Planet.new("a").describe
## an alias keeps the old method
class A
  def go = File.delete("a") #=> File.delete!
  alias old go
  def go = old
end
A.new.go
## an alias of a native
class << File
  alias erase delete
end
File.erase("a") #=> File.delete a
## super through a mixin and a prepend
module Low
  def go(x, to:) = to.delete(x) #=> File.delete
end
module High
  def go(*, **) = super
end
class A
  include Low
  prepend High
  def go(x, to:) = super
end
A.new.go("a", to: File)
## a subclass of a native class
class Disk < File; end
Disk.delete("a") #=> File.delete
## extend and module_function
module Tools
  module_function
  def wipe = File.delete("a") #=> File.delete
end
module More
  def save = File.write("a", "b") #=> File.write
end
Tools.wipe
Object.new.extend(More).save
## hooks
module Tracked
  def self.included(base) = base.extend(Macros)
  module Macros
    def inherited(sub) = File.write("a", "b") #=> File.write
    def method_added(name) = File.read("a") #=> File.read
    def const_missing(name) = File
  end
end
class A
  include Tracked
  def x = 1
end
class B < A; end
A::Nothing.delete("a") #=> File.delete
## method_missing passes the name on
class Proxy
  def initialize(target) = @target = target
  def method_missing(name, *args, &block) = @target.send(name, *args, &block) #=> File.delete
end
Proxy.new(File).delete("a")
## method_missing for a private method
class A
  def method_missing(name) = File.delete("a") #=> File.delete
  private def secret = 1
end
A.new.secret
## define_method from a list
class A
  %i[read delete].each { |name| define_method("do_#{name}") { |x| File.send(name, x) } } #=> File.read, File.delete
end
A.new.do_read("a")
## a wrapped method
class A
  def go = File.delete("a") #=> File.delete
  original = instance_method(:go)
  define_method(:go) { original.bind(self).call }
end
A.new.go
## defaults
def a(x = File.delete("a")) = x
def b(x: File.delete("a")) = x #=> File.delete!
a(1)
b
## keywords, rests and posts
def a(x, y = 1, *rest, last, key: nil, **more)
  x.delete(1)
  rest.first.read("a") #=> File.read
  last.delete(1)
  more[:disk].write("a", "b") #=> File.write
end
a({}, 2, File, [], disk: File)
## forwarding
def a(...) = b(...)
def b(x, to:) = to.delete(x) #=> File.delete
a("a", to: File)
## writers and operators
class A
  attr_accessor :disk
  def []=(key, value)
    File.write(key, value) #=> File.write
  end
  def [](key) = nil
  def +(other) = File.read("a") #=> File.read
end
a = A.new
a.disk ||= File
a.disk.delete("a") #=> File.delete
a["x"] ||= "y"
a += 1
## a reopened core class
class String
  def erase = File.delete(self) #=> File.delete
end
"a b".split.each(&:erase)
## variables of every kind
class A
  @@disk = File
  def self.disk = @@disk
end
$disk = A.disk
DISK, other = $disk, {}
DISK.delete("a") #=> File.delete
other.delete("a")
## a nested class hides a native one
module Mine
  class File
    def self.delete(x) = x
  end
  File.delete("a")
  ::File.read("a") #=> File.read
end
## an exception carries an object
class Failure < StandardError
  attr_reader :disk
  def initialize(disk) = @disk = disk
end
begin
  raise Failure, File
rescue Failure => e
  e.disk.delete("a") #=> File.delete
end
## a native's exception blames its receiver
begin
  File.nothing
rescue => e
  e.receiver.read("a") #=> File.read
end
## catch and throw
catch(:done) { throw :done, File }.delete("a") #=> File.delete
## patterns
Job = Struct.new(:disk)
case [{ job: Job.new(File) }]
in [{ job: Job[disk] }] then disk.delete("a") #=> File.delete!
end
## a script's exception blames nothing
class Failure < StandardError
  def key = {}
end
begin
  raise Failure
rescue Failure => e
  e.key.delete("a")
end
## a struct made with brackets
Job = Struct.new(:disk)
Job[File].disk.delete("a") #=> File.delete
## one of the classes that a method makes
def make = Class.new { def go = File.delete("a") } #=> File.delete
A = make
B = make
class A
  def go = 1
end
B.new.go
## the block of an unknown method
1.nothing { File.delete("a") } #=> File.delete
## a second name for a global
alias $other $disk
$other = File
$disk.delete("a") #=> File.delete
