p eval("1 + 2"), eval(""), eval("self")
x = 10
eval("x += 1; fresh = 5")
p x, defined?(fresh), eval("defined?(fresh)")
p [1, 2].map { |n| eval("n * x") }, eval("eval('x')"), eval("[3].map { eval('x') + it }")

def counter
  count = 0
  later = binding
  unset = 1
  later
end
place = counter
p place.eval("count += 1"), place.eval("count += 1"), place.local_variable_get(:unset)
place.eval("added = count * 2")
p place.local_variables.sort, place.eval("added"), place.local_variable_defined?(:added), place.local_variable_defined?("x")
copy = place.dup
copy.local_variable_set(:only_here, 1)
copy.local_variable_set(:count, 7)
p place.local_variable_defined?(:only_here), place.eval("count"), copy.eval("only_here"), place.receiver
adder = place.eval("->(n) { added += n }")
adder.(3)
p place.eval("added")

def not_yet
  seen = binding.local_variable_get(:late)
  late = 1
  [seen, late, local_variables]
end
p not_yet

def keyword(if:, class: "b") = [binding.local_variable_get(:if), binding.local_variable_get(:class)]
p keyword(if: 1)
def yields = eval("block_given? ? yield(2) : __method__")
p yields { it * 3 }, yields
def returns
  eval("return :early")
  :late
end
p returns
def peek(&block) = block.binding.eval("[secret, self]")
[4].each { |secret| p peek {} }
p eval('"ab" =~ /a(.)/; $1'), eval("/(?<word>b)/ =~ 'ab'; word")
p eval("[__FILE__, __LINE__]", binding, "made.rb", 40), eval("\n__LINE__")
p TOPLEVEL_BINDING.eval("x"), TOPLEVEL_BINDING.local_variable_defined?(:place)

class Account
  RATE = 2
  %w[debit credit].each_with_index do |name, i|
    class_eval <<~RUBY, __FILE__, __LINE__ + 1
      def #{name}(amount) = [:#{name}, amount * RATE, #{i}, __LINE__]
    RUBY
  end
  def initialize = @balance = 3
end
p Account.new.debit(1), Account.new.credit(2)
Account.class_eval("LIMIT = RATE * 5; @@opened = 1; private; def hidden = 1")
p Account::LIMIT, Account.class_variables, Account.new.respond_to?(:hidden)
account = Account.new
p account.instance_eval("[@balance, RATE, x]")
account.instance_eval("def own = @balance + 1")
p account.own, Account.new.respond_to?(:own), 5.instance_eval("self + 1")
Account.instance_eval("def open = new")
p Account.open.class
class Savings < Account
  def debit(amount) = eval("super(amount + 1)")
end
p Savings.new.debit(1)
eval("class Made; def name = :made; end")
p Made.new.name

def failure
  yield
rescue ScriptError, StandardError => e
  p e.class
  e
end
failure { eval("1 +") }
failure { eval("break") }
failure { eval(1) }
failure { eval("1", 2) }
failure { place.local_variable_get(:nope) }
failure { place.local_variable_set(:Nope, 1) }
failure { :a.to_proc.binding }
failure { Binding.new }
puts failure { eval("\nraise 'no'", nil, "made.rb", 7) }.backtrace.first[/.*:\d+/]
