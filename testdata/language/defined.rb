def t = (print "t "; self)
def bad = raise("bad")
x = 1
@a = nil
$g = 1
p [defined?(nil), defined?(self), defined?(true), defined?(1), defined?(x), defined?(y), defined?(x = 2), x]
p [defined?(@a), defined?(@b), defined?($g), defined?($h), defined?($~), defined?($1), defined?(yield), defined?(super)]
p [defined?(String), defined?(Nope), defined?(::String), defined?(Nope::A), defined?(String.new), defined?(String.nope)]
p [defined?(puts), defined?(1.puts), defined?(puts(nope)), defined?(x + 1), defined?(x && nope), defined?(!nope)]
p [defined?([x, nope]), defined?([x]), defined?({ a: nope }), defined?(x += 1), defined?(if x then 1 end), defined?(-> {})]
p defined?(t.itself.itself), defined?(bad.size), $!
"ab" =~ /(a)(x)?/
p [defined?($1), defined?($2), defined?($&), defined?($`), defined?($+)]
class Parent
  def a = 1
end
class Child < Parent
  @@v = 1
  @@w ||= 2
  K ||= 3
  p [defined?(@@v), defined?(@@z), @@w, K]
  def a = [defined?(super), defined?(yield), [1].map { defined?(yield) }]
  def b = defined?(super)
end
p Child.new.a, Child.new.a {}, Child.new.b, defined?(x).frozen?
