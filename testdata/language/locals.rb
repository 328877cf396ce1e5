def dirty = (a, b, c, d, e = 1, 2, 3, 4, 5; [a, b, c, d, e])
def maybe(flag)
  a = 1 if flag
  flag && (b = 2)
  while flag do c = 3; break end
  begin
    raise "x" unless flag
    d = 4
  rescue
    e = 5
  end
  case flag when true then f = 6 end
  g = g
  h ||= 8
  [1].each { i = 1 }
  flag in true => j
  [a, b, c, d, e, f, g, h, j]
end
dirty
p maybe(true)
dirty
p maybe(false)
def in_ensure
  yield
  a = 1
ensure
  p a
end
dirty
in_ensure { 1 }
dirty
(in_ensure { raise "x" }) rescue nil
def captured
  x = [1].map { x }
  y = 1 if false
  [x, -> { -> { y } }.call.call]
end
dirty
p captured
3.times { |i| v = i if i == 0; p v }
counters = 2.times.map { n = 0; -> { n += 1 } }
p counters.map(&:call), counters[0].call
x = 1
[2].each { |y; x| x = y }
p x
for a, (b, *c), d in [[1, [2, 3, 4], 5]] do e = a + b end
p [a, b, c, d, e]
for *all in [[1, 2]] do end
p all
for k, in [[1, 2]] do end
p k
for @v in 1..3 do end
p @v
p(for i in 1..9 do break i if i == 4 end)
def under(_, _, _x) = _
p under(1, 2, 3)
def defaults(a, b = a * 2, *c, d, e: b + d, f: e + 1) = [a, b, c, d, e, f]
p defaults(1, 2), defaults(1, 2, 3, 4, e: 0)
def shape((a, (b, *c)), d) = [a, b, c, d]
p shape([1, [2, 3]], 4), shape(1, 2)
p [[1, 2]].map { it }, [[1, 2]].map { _1 }, [[1, 2]].map { [_2, _1] }, [[1, 2]].map { |a,| a }
a, b = 1, 2
a, b = b, a + b
p [a, b]
a, a = 1, 2
p a
a, (b, c), *d, e = 1, [2, 3], 4
p [a, b, c, d, e]
a, b = a = [7, 8]
p [a, b]
p((a, b = 1, 2, 3))
*a, b = nil
p [a, b]
a = *nil
p a
p [1, **{}], [1, **{ a: 1 }]
