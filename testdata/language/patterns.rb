def why
  yield
rescue NoMatchingPatternError => e
  puts "#{e.class}: #{e.message}"
end
why { 1 => String }
why { 1 => 2 | 3 }
why { 1 => [a] }
why { [1, 2] => [a] }
why { [1] => [a, b, *] }
why { [1, [2]] => [_, [3]] }
why { [1, 2] => [*, 3, *] }
why { 1 => { a: } }
why { { a: 1 } => { b: } }
why { { a: 1, b: 2 } => { a:, **nil } }
why { { a: 1 } => {} }
why { case 1; in n if n > 1 then 1; end }
why { case 1; in 2 then 1; in 3 then 2; end }
begin
  { x: { a: 1 } } => { x: { b: } }
rescue NoMatchingPatternKeyError => e
  p e.key, e.matchee
end
def kind(v)
  limit = 100
  case v
  in nil | true then :flag
  in 0 then :zero
  in 1..9 then :digit
  in ^limit then :limit
  in ^(limit + 1) then :over
  in ..-1 then :negative
  in Integer | Float => n unless n > 50 then [:number, n]
  in /\A(\w+)@/ then $1
  in [] then :empty
  in [Integer => a, *rest, String => z] then [a, rest, z]
  in [*before, :x, :y, *after] then [before, after]
  in [a, ^a] then :twins
  in { type: :a, **rest } then rest
  in { name: String => name, tags: [first, *] } then [name, first]
  in {} then :no_keys
  else :other
  end
end
[nil, 0, 0.0, 5, 5.5, 100, 101, -3, 20, 60, "me@x", [], [1, 2, 3, "z"], [:x, 1, :x, :y, 2], [:q, :q],
 { type: :a, b: 1 }, { name: "n", tags: [1, 2] }, {}, { z: 1 }].each { p kind(it) }
class Shape
  def deconstruct = (puts "deconstruct"; [1, 2])
  def deconstruct_keys(keys) = (p keys; { a: 1, b: 2 })
end
case Shape.new
in [_] then 1
in Shape[_, _, _] then 2
in Shape(a, b) then p [a, b]
end
p((Shape.new in { a: 1 }), (Shape.new in { a:, **rest }), (Shape.new in { a: 1, **nil }), rest)
x = [1, 2]
case x
in [x, 3] then 1
in [_, y] then p [x, y]
end
def grade(n)
  case n
  when 1, 2 then :low
  when 3...5 then :middle
  when 5.. then :high
  when *%w[a b], "c" then :letter
  when Symbol, ->(v) { v.nil? } then :other
  end
end
p [1, 2.0, 3, 4.5, 5, 2**70, "a", "c", :s, nil, 0].map { grade(it) }
p(case when false then 1 when *[nil, 2] then 2 end)

[nil, "text", :name, [1, "a"]].each do |subject|
  case subject
  in 1 then 1
  in 2 then 2
  end
rescue NoMatchingPatternError => e
  p e.message
end
