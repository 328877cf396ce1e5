require "pp"
Row = Struct.new(:name, :tags, :notes)
Pair = Data.define(:left, :right)
class Tree
  def initialize(*kids) = @kids = kids
  def pretty_print(q) = q.group(2, "Tree(", ")") { q.breakable ""; q.seplist(@kids) { q.pp it } }
end
class Plain
  def initialize = (@zeta, @alpha = "z" * 50, ["a" * 30] * 3)
end
words = %w[alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu]
pp 1, nil, "a", :b, [], {}, 1..2
(74..78).each { pp ["x" * (it - 4), 1] }
pp words, [words, [words.take(3)]]
pp({ name: "x" * 60, "a b": words, 1 => { deep: { deeper: words.take(9) } }, words.take(2) => nil, :+ => 1, a?: 2, "b=": 3 })
pp Row.new("n", words, { a: 1 }), Pair.new(words, Pair.new(1, 2)), Row.new(1), Struct.new(:a).new(1), Data.define(:a).new(1), Data.define.new
pp "line\n" * 3, "#{"long " * 10}\n" * 3, { text: "#{"word " * 9}\n" * 2 }
pp Set[1], Set[*words, "nu"]
pp Tree.new(1), Tree.new(*words, Tree.new(2))
puts Plain.new.pretty_inspect.sub(/0x\h+/, "0x")
list = [1]
list << list
table = { list: }
table[:self] = table
row = Row.new
row.name = row
pp list, table, row
p pp(1, 2), pp
