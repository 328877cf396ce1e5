# prints: 1500
class Cell
  def to_s = ("x" * 100_000)[0]
end
p Array.new(1_500) { Cell.new }.join.size
