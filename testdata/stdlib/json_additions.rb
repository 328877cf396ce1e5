require "json"
require "json/add/core"
require "json/add/set"
require "json/add/ostruct"
require "json/add/bigdecimal"
require "json/add/rational"
require "json/add/complex"

Pair = Struct.new(:a, :b)
[Date.new(2020, 1, 2), DateTime.new(2020, 1, 2, 3, 4, 5, "+02:00"), Time.at(5, 7, :nsec), 1...3, /a/i, Pair.new(1, :b), RuntimeError.new("x"),
 Set[1], OpenStruct.new(a: 1), BigDecimal("1.5"), 1/3r, 1 + 2i].each do |value|
  puts text = JSON.generate([value])
  p JSON.parse(text, create_additions: true), JSON.parse(text).first.class
end
