def t(x) = (print x.inspect, " "; x)
def pair(a, b) = [a, b]
def local_operands
  x = 1
  p x + (x = 5)
  x = 1
  bump = -> { x += 10 }
  p x + bump.call, x + bump[], x
  a = [1]
  p a.concat(a = [2])
  x = 1
  p pair(x, x = 2), [x, x += 1, x], { x => (x = 9) }, (x..(x += 1))
  y = nil
  y = y || 3
  y = [y, *[y], y]
  p y
  z = 1
  z = (false or z + 1)
  z = (z && [z])
  p z
  z = 1
  begin
    z = [2, raise("no")]
  rescue
    p z
  end
  z = begin; 5; ensure; p z; end
  i = 0
  a = [0, 0]
  a[i] = (i = 1)
  p a
  case i
  when (i = 7) then p :new
  when 1 then p :old
  end
end
local_operands
x = 1
bump = -> { x += 10 }
p x + bump.call
class Box
  attr_accessor :a, :b
  def inspect = "box"
  def [](*i) = (print "get#{i} "; nil)
  def []=(*i); print "set#{i} "; :ignored; end
  def c=(v); :ignored; end
end
box = Box.new
t(box).a, t(box)[t(1)] = t(2), t(3)
puts
p(t(box)[t(1), *t([2])] ||= t(3))
p(t(box)[t(1)] &&= t(3))
p(box.c = 4)
p(box[1] = 5)
p(t(nil)&.a = t(1))
p(t(nil)&.a += t(1))
p(t(box)&.a += t(1))
p t(nil)&.foo(t(1))
module M; end
t(M)::A = t(1)
t(M)::B ||= t(2)
t(M)::B ||= t(3)
puts
class Noisy
  def initialize(n) = @n = n
  def to_s = (print "to_s#{@n} "; @n.to_s)
end
puts "#{Noisy.new(1)}#{t 2}#{Noisy.new(3)}"
def kw(*a, **k, &b) = [a, k, b&.call]
p kw(t(1), *t([2]), k: t(3), **t({ j: 4 }), &t(nil))
list = [1, 2]
p [*list, list.pop]
class Contrary
  def ! = :not
  def !=(_) = nil
  def nil? = true
end
p !Contrary.new, (:yes if !Contrary.new), (Contrary.new != 1 ? 1 : 2), (:nil if Contrary.new.nil?)
