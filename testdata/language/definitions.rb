def t
  p yield
rescue Exception => e
  puts "#{e.class}: #{e.message.sub(/^\S+\.rb:/, "")}"
end

# Constants
module Vault; KEY = 1; private_constant :KEY; class Inner; end; private_constant :Inner; end
t { Vault.const_get(:KEY) }
t { Vault::KEY }
t { class Vault::Inner; end }
t { class Vault; end }
module Lenient; KEY = 1; private_constant :KEY; def self.const_missing(name) = name; end
t { Lenient::KEY }

# Class variables
class Low; @@a = 1; end
class High < Low; @@b = 2; def self.b = @@b; end
t { High.singleton_class.class_variables }
Low.class_variable_set(:@@b, 3)
t { High.b }
t { [High.class_variable_defined?(:@@b), High.remove_class_variable(:@@b), High.b] }

# Hooks
class Watched
  def self.const_added(name) = p([:const_added, name])
  def self.inherited(_) = p(:inherited)
  def self.method_added(name) = p([:method_added, name])
  class Child < self; end
  private :to_s
end

# A change of visibility follows later definitions.
class Base; private def name = :first; end
class Opened < Base; public :name; end
t { Opened.new.name }
class Base; private def name = :second; end
t { [Opened.new.name, Opened.new.method(:name).call] }

# Aliases
class Named; def a = [__method__, __callee__, -> { __callee__ }.call]; alias b a; end
t { [Named.new.a, Named.new.b, Named.instance_method(:a) == Named.instance_method(:b)] }
class Named; ruby2_keywords def pass(*all) = all; end
t { Named.instance_method(:pass).parameters }
t { Named.singleton_class.undef_method(:nothing) }

# Where a nested def goes
maker = Class.new { def self.make; def made = 1; end }
maker.make
t { [maker.method_defined?(:made), Object.method_defined?(:made)] }
one = Object.new
one.instance_eval { def outer; def inner = 1; end }
one.outer
t { one.singleton_methods.sort }

# Singleton classes
class Top; def self.kind = :top; class << self; class << self; def deep = :deep; end; end; end
class Under < Top; end
t { [Under.singleton_class.respond_to?(:deep), Under.singleton_class.singleton_class.superclass, Under.new.singleton_class.respond_to?(:kind)] }
t { [Object.new.freeze.singleton_class.frozen?, Object.new.singleton_class.frozen?] }
t { BasicObject.dup }
def leave(early)
  $early = early
  value = class << Object.new
    class << self
      return :early if $early
    ensure
      puts "left"
    end
    :body
  end
  [value, :late]
end
t { [leave(true), leave(false)] }

# Blocks and case
t { proc { |a = 1, *b| [a, b] }.call([1, 2]) }
class Shy; private def ===(_) = true; end
t { case 1 when Shy.new then :matched end }
t { Shy.new === 1 }

# A module prepended at several levels runs once at each.
module Traced; def levels = [:traced, *[1].flat_map { super() }]; end
module Counted; def levels = [:counted, *super]; end
class Job; def levels = [:job]; prepend Traced, Counted; def self.inherited(child) = child.prepend(Traced, Counted); end
class Import < Job; def levels = [:import, *super]; end
class Nightly < Import; end
t { [Nightly, Job, Import, Nightly].map { it.new.levels } }
t { Job.private_class_method(:nothing) }
t { [Job.name.encoding, Job.to_s.encoding, global_variables.include?(:$~)] }
