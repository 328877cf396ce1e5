# Blocks that go on to the next element inside the machine see what they would from the method.
list = (1..40).to_a
p list.select { |n| n += 1; n.odd? }, list.reject { |n| n > 2 }, list.select(&:even?).size
p list.inject { |sum, n| sum + n }, list.inject(100) { |sum, n| n = 0 if n > 2; sum + n }, [].inject { |a, b| a }, [7].inject { |a, b| b }
p list.inject { |sum, n| break [sum, n] if n == 5; sum + n }, list.inject(0) { |sum| sum + 1 }, [[1, 2], [3, 4]].inject(0) { |sum, (a, b)| sum + a * b }
kept = []
list.first(3).each_with_index { |n, i| kept << -> { [n, i] }; i += 10 }
p kept.map(&:call), list.first(3).each_with_object([]) { |n, seen| seen << n; seen = nil }

growing = [1, 2]
growing.each_with_index { |n, i| growing << i if i < 3 }
shrinking = [1, 2, 3, 4]
p growing, shrinking.select { |n| shrinking.pop; true }, growing.inject { |sum, n| growing.pop; sum + n }
p list.first(2).each_with_index { |a, i| list.first(2).each_with_index { |b, j| print a, b, i, j, " " } }
p list.first(2).each_with_index(&->(n, i) { print n, i })

class Money
  attr_reader :cents
  def initialize(cents) = @cents = cents
  def +(other) = Money.new(cents + other.cents)
end
p [Money.new(1), Money.new(2), Money.new(3), Money.new(4)].inject { |a, b| a + b }.cents, "a".ljust(3), "a".rjust(4, "é"), "a".center(6, "xy")
