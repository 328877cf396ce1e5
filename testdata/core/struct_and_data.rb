def t
  puts yield.inspect.gsub(/0x\h+/, "0x")
rescue Exception => e
  puts "#{e.class}: #{e.message}".gsub(/0x\h+/, "0x")
end
Point = Struct.new(:x, :y) { def sum = x + y }
Named = Struct.new(:a, :b, keyword_init: true)
Coord = Data.define(:lat, :lng)
t { [Point.new(1, 2), Point[1], Point.new(y: 2), Point.new({ y: 2 }), Named.new(a: 1), Named.new, Struct.new(:a).new(1), Struct.new(:a?).new] }
t { [Point, Named, Point.members, Point.keyword_init?, Named.keyword_init?, Point.superclass, Point.new(1, 2).sum, Point.new.instance_variables] }
t { Point.new(1, 2, 3) }
t { Point.new(z: 1) }
t { Named.new(1) }
t { Struct.new(:a, :a) }
t { Struct.new("lower") }
t { Struct.new("Upper", :a).new(1) }
t { Struct.new(:a, 1) }
t { s = Point.new(1, 2); s[0] = 3; s["y"] += 1; s.x += 1; [s[:x], s[-1], s.to_a, s.to_h, s.size, s.members, s.values_at(1, 0..3), s.dig(:x)] }
t { Point.new[2] }
t { Point.new[-3] }
t { Point.new[:z] }
t { Point.new[nil] }
t { Point.new.values_at(5) }
t { Point.new(1).dig(:x, 1) }
t { [Point.new({ a: [1] }).dig(0, :a, 0), Point.new.dig(:z), Point.new.dig(9)] }
t { s = Point.new(1, 2); [s.each.size, s.each_pair.to_a, s.select(&:even?), s.map { it * 2 }, s.to_h { |k, v| [v, k] }, s.min] }
t { Point.new.to_h { 1 } }
t { [Point.new(1) == Point.new(1.0), Point.new(1).eql?(Point.new(1.0)), Point.new([1]).hash == Point.new([1]).hash, { Point.new(1) => 2 }[Point.new(1)]] }
t { s = Point.new; s.x = s; r = Point.new; r.x = r; [s, s == r, s.hash == s.hash] }
t { Point.new(1).freeze.x = 2 }
t { s = Point.new(1); d = s.dup; d.x = 2; [s, d] }
t { s = Point.new(1, 2); [s.deconstruct, s.deconstruct_keys([:x]), s.deconstruct_keys([:z, :x]), s.deconstruct_keys(nil), s.deconstruct_keys([:x, :y, :x])] }
t { Point.new.deconstruct_keys(1) }
t { Class.new(Point) { def initialize(x) = (@z = 1; super(x, x)); def x = super * 2 }.new(2).then { [it.x, it.to_a] } }
t { [Coord.new(1, 2), Coord[lat: 1, lng: 2], Coord.new("lat" => 1, "lng" => 2), Coord.members, Data.define.new, Data.define(:a).new(1), Coord.new(1, 2).frozen?] }
t { Coord.new(1) }
t { Coord.new }
t { Coord.new(1, 2, 3) }
t { Data.define(:a).new(1, 2) }
t { Data.define.new(1) }
t { Coord.new(lat: 1, lng: 2, z: 3) }
t { Coord.new(1, 2).with(lng: 3) }
t { Coord.new(1, 2).with(z: 3) }
t { Coord.new(1, 2).with(1) }
t { Coord.new(1, 2).instance_variable_set(:@a, 1) }
t { c = Coord.new(1, 2); [c.to_h, c == Coord.new(1.0, 2), c.eql?(c.dup), c.dup.frozen?, c.respond_to?(:to_a), c.respond_to?(:lat=), c.deconstruct, c.with.equal?(c)] }
t { Data.define(:a, :b) { def initialize(a:, b: a * 2) = super }.new(2).to_h }
t { Data.new }
t { Data.define(:a=) }
t { Coord.define }
