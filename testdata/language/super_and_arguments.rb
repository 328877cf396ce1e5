class Base
  def all(*a, **k, &b) = [a, k, b&.call]
  alias changed all
  alias in_block all
  alias early all
  alias forwarded all
end
class Derived < Base
  def all(a, b = 2, *c, d, e: 5, **f) = super
  def changed(a, *r, k: 1)
    a += 1
    r << :more
    k = :k
    [super, super(), super(&nil), super { :other }]
  end
  def in_block(a) = [0].map { |a| super }
  def forwarded(...) = super(0, ...)
end
d = Derived.new
p d.all(1, 4), d.all(1, 2, 3, 4, e: 0, z: 1) { :block }
p d.changed(1) { :block }, d.in_block(9), d.forwarded(1, k: 2) { 3 }
def show(*a, **k) = [a, k]
def anonymous(*, **, &) = show(*, **, &)
h = { a: 1 }
p anonymous(1, a: 2), show(h), show(**h), show(**{}), show(**nil), show(*[h]), show("s" => 1, b: 2), show(a: 0, **h)
a = 1
p show(a:)
def give = yield(1, *[2, 3], k: 4)
give { |*x, k:| p [x, k] }
class Quiet
  def run = (self.value = 1; self.value += 1; self[0] ||= 3; [self + 1, self.value])
  private
  attr_accessor :value
  def +(other) = :plus
  def [](_) = nil
  def []=(_, _v); end
end
p Quiet.new.run
