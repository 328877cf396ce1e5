def t; p yield; rescue Exception => e; puts "#{e.class}: #{e.message}"; end
class Foo; def ==(o) = (puts "=="; true); end
t { case Foo.new when 1 then :a end }
t { def m(a, b = a, *c) = [a,b,c]; m(*1) }
t { a = [1,2,3]; a[0], a[1] = a[1], a[0]; a }
t { h = Hash.new(0); h["a"] += 1; h.keys[0].frozen? }
t { o = Object.new; def o.to_a = nil; def o.inspect = "o"; a = *o; a }
t { o = Object.new; def o.to_ary = 1; a, b = o }
t { o = Object.new; def o.to_a = 1; [*o] }
t { o = Object.new; def o.to_hash = {a: 1}; {**o} }
t { def kw(**k) = k; h = {a: 1}; kw(**h).equal?(h) }
t { def pos(h) = h; h = {a: 1}; pos(**h).equal?(h) }
t { kw(1) }
t { kw("a" => 1) }
t { def kk(a:, b: 2) = 1; kk(c: 1, "d" => 2, a: 1) }
t { def opt(a, b = {}, k: 1) = [a,b,k]; [opt({k: 2}), opt(1, {k: 2}), opt(1, k: 2)] }
t { opt(k: 2) }
t { class ::Object; private def zork = 1; end; 1.zork }
t { x = Class.new { def a = self.b = 1; private def b=(v); end }.new.a }
t { def y = yield([1, 2]); [y { |a| a }, y { |a, | a }, y { |a, b| b }, y { |*a| a }, y { |(a, b), c| [a, b, c] }, y { |a, k: 1| a }, y { |a = 3, k: 1| a },  y { |a, &b| a }] }
t { def y2 = yield(1, 2); y2(&->(a) { a }) }
t { y(&->(a, b) { a }) }
t { y(&1) }
t { def blk(&b) = b; pr = proc {}; blk(&pr).equal?(pr) }
t { pr = blk { break 1 }; pr.call }
t { def mk = proc { yield }; mk { 3 }.call }
t { def mk2 = proc { yield }; mk2.call }
t { class SA; def m(&b) = b&.call; end; class SB < SA; def m(&b) = (b = proc { 2 }; super); end; SB.new.m { 1 } }
t { class SC < SA; define_method(:m) { super }; end; SC.new.m }
t { class SD < SA; def n = super; end; SD.new.n }
t { module SM; def m = [:sm, super]; end; o = SA.new.extend(SM); o.m }
t { class SE < SA; def m = instance_eval { super() }; end; SE.new.m { 4 } }
t { class SF < SA; def m = Object.new.instance_eval { super() }; end; SF.new.m }
t { class SG < SA; alias old m; def m = [old { 1 }]; end; SG.new.m }
t { class PA; protected def x = 1; def t(o) = o.x; end; class PB < PA; end; [PB.new.t(PA.new), (PA.new.x rescue $!.message)] }
t { class << Object.new; 5; end }
t { class << 1; end }
t { def (Object.new).a = 1 }
t { class Zed < 1; end }
t { class nil::Foo; end }
t { 1::Foo }
t { class CV; @@a = 1; def self.a = @@a; class << self; def b = @@a; end; end; [CV.a, CV.b] }
t { @@top }
t { class CV2; def a = @@zz; end; CV2.new.a }
t { module K1; C = 1; module K2; def self.c = C; end; end; module K1::K3; def self.c = C; end; [K1::K2.c, K1::K3.c] }
t { String::Array }
t { class BasicObject; def self.zz = String; end; BasicObject.zz }
t { class BO < BasicObject; def a = Kernel; end; BO.new.a }
t { k = Class.new { def a; def b = 1; end }; o = k.new; o.a; k.new.b }
t { k = Class.new { def self.a; def b = 1; end }; k.a; k.new.b }
t { def outer_def; def inner_def = 1; end; outer_def; 1.inner_def }
t { $a = 1; alias $b $a; $b = 2; $a }
t { $! = 1 }
t { $stdout = 1 }
t { [$/, $,, $;, $\, $*, $:.class, $".class, $$.class, $., $_, $?] }
t { $/ = 1 }
t { i = 0; r = []; until (i += 1) > 3 do r << i end; r }
t { (1..3).each_slice(2).map { |a, b = 9| [a, b] } }
t { x = 5; x -= 1 while x > 2; x }
t { a = b = c = []; a << 1; c }
t { "a" "b" 'c' }
t { ?a + ?\n }
t { o = Object.new; def o.to_s = 1; "#{o}"[0, 9] }
t { o = Object.new; def o.`(s) = s; o.instance_eval { `a#{1}` } }
t { o = Object.new; def o.coerce(n) = [n, 2]; 1 + o }
t { not(true) }
t { (1.."a") }
t { -2 ** 2 }
t { 1.0.then { _1 + 1 } }
t { begin; 1; rescue; 2; else; 3; ensure; 4; end }
t { def en; yield; ensure; raise "e2"; end; begin; en { raise "e1" }; rescue => e; e.cause; end }
t { o = Struct.new(:e).new; begin; raise "a"; rescue => o.e; end; o.e }
t { h = {}; begin; raise "a"; rescue => h[:k]; end; h }
t { x = [1].each { |i| begin; next; ensure; p :ens; end } }
t { case 1 when Integer, (raise "x") then 1 end }
t { case [1,[2]]; in [a, [b]] if b > a then :ok end }
t { o = Object.new; def o.deconstruct = 1; o in [] }
t { case {"a" => 1}; in {a:} then 1 else 2 end }
t { o = Class.new { def method_missing(n, *a, **k, &b) = [n, a, k]; def respond_to_missing?(*) = false }.new; [o.a(1, k: 2), o + 1, o[1], -o, (o.x = 1), o.size] }
t { o = Object.new; class << o; attr_accessor :v; X9 = 1; def x = X9; end; o.v ||= 3; [o.v, o.x, o.singleton_class.constants] }
t { a = [1, 2]; def mut(*r) = r << 1; mut(*a); a }
t { def dflt(a = (return 7; 1)) = a; dflt }
t { l = lambda { |x; y| y = 1; x }; l.(2) }
t { def self.with_kw(if:) = 1; with_kw(if: 2) }
t { undef zork; zork }
t { class Object; undef nonesuch; end }
t { "abc".frozen? }
t { x = "a"; "#{x}".equal?(x) }
t { 10.times.map { "a" }.uniq(&:object_id).size }
t { 2.times.map { /a/ }.uniq(&:object_id).size }
t { pr = proc { |a, (b, *c), d = 1, *e, f| [a, b, c, d, e, f] }; [pr.(1), pr.(1, [2, 3], 4), pr.([1, [2], 3, 4, 5, 6])] }
t { def r2(*a) = kw(*a); r2({a: 1}) }
t { o = Object.new; def o.[](s) = s << "!"; def o.[]=(s, _); s << "?"; end; 2.times.map { o["b"] = 1; o["a"] } }
t { ruby2_keywords def relay(*a) = kw(*a); relay(a: 1) }
t { relay({ a: 1 }) }
t { [Object.const_source_location(:CV)[1], Object.const_source_location(:String), Object.const_source_location(:Nope), __dir__.class] }
t { require "English"; "ab" =~ /b/; raise "x" rescue [$ERROR_INFO, $PREMATCH, $MATCH, $RS, $PID.class] }
t { at_exit { puts "bye #{$!.inspect}" }; 1 }
END { puts "END" }
BEGIN { puts "BEGIN" }
