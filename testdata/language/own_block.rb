# A &block parameter behaves as a Proc, whether or not one has to be made.
def pass(items, &block) = items.each(&block)
def nested(items, &block) = items.map { |row| row.map(&block) }
def calls(*args, **options, &block) = block.call(*args, **options)
def twice(&block) = [block.call(1), block.(2)]
def tested(&block) = block ? :given : :absent
def same(&block) = block.equal?(block)
def kept(&block) = -> { block }
def later(&block) = -> { block.call(5) }
def replaced(&block) = (block ||= proc { :default }; block.call)
def replaced_inside(&block) = (1.times { block = proc { :inner } }; [block.call, yield])
def bound(&block) = binding.local_variable_get(:block)
def bound_inside(&block) = proc {}.binding.local_variable_get(:block)
def anonymous(&) = [1, 2].map(&)
def defaulted(size = 2, first = block_given?, &block) = [size, first, block&.arity]

p pass([1, 2]) { |n| print n }, pass([1, 2]).class
p pass([1, 2, 3]) { |n| break n * 10 if n == 2 }
def early = (pass([1, 2]) { |n| return n }; :end)
p early
p nested([[1], [2, 3]]) { it + 1 }, nested([%w[a]], &:upcase)
p calls(1, k: 2) { |a, k:| [a, k] }, calls([1, 2]) { |a, b| b }, calls(3, &:succ)
p twice { it * 2 }, twice(&->(n) { -n }), twice(&2.method(:+))
p tested, tested {}, same {}, kept { 7 }.call.call, later { it + 1 }.call
p replaced, replaced { :mine }, replaced_inside { :outer }
given = proc { 1 }
p bound(&given).equal?(given), bound_inside(&given).equal?(given), bound_inside, kept(&given).call.equal?(given)
p anonymous { it * 3 }, defaulted, defaulted(1) { |a, b| }

[-> { twice }, -> { twice(&-> {}) }].each do |attempt|
  attempt.call
rescue => e
  p e.class, e.message
end

loud = proc { it }
def loud.call(n) = "call #{n}"
p twice { it }, twice(&loud), twice { it }

class Base
  def run(&block) = block.call(:base)
end

class Derived < Base
  def run(&block) = [super, super(&block), super(&nil)]
rescue NoMethodError
  :no_block
end
p((Derived.new.run { it } rescue $!.class))

class Proc
  def call(*) = :redefined
end
p twice { it }
