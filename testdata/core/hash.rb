def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

def after(h = { a: 1, b: 2, c: nil }) = show { [yield(h), h] }
class Table < Hash; end
class Pairs; def to_hash = { z: 26 }; end
class Fallback < Hash; def default(key) = [key]; end
h = { a: 1, b: 2, c: nil }.freeze
show { [{}, { 1 => { "k" => [] }, nil => 1.5 }, { "a b": 1, a?: 1, "a=": 1, "+": 1, A: 2, "@a": 1, "[]": 1, é: 1, a!: 1, "": 1, "9a": 1, "a?b": 1 }] }
show { r = {}; r[:r] = r; s = {}; s[:r] = s; [r, r == s, r.eql?(s), r.hash == { r: r }.hash] }
show { [Hash[], Hash[1, 2], Hash[[[1, 2], [3]]], Hash[h], Hash[Pairs.new], Table[h].class, Hash[Hash.new(1)].default, Hash.try_convert(Pairs.new), Hash.try_convert(1)] }
[[1], [[1]], [[nil]], [[[]]], [1, 2, 3]].each { |args| show { Hash[*args] } }
show { [Hash.new(5)[1], Hash.new { |t, k| t[k] = k * 2 }.tap { it[4] }, Hash.new(capacity: 9), Fallback.new[1], Fallback.new.values_at(2), Fallback.new.dig(3, 0)] }
show { Hash.new(1) {} }
show { Hash.new(a: 1) }
show { Hash.new(&->(a) {}) }
show { t = Hash.new { |_, k| k }; [t.default, t.default(1), t.default_proc.call(t, 2), (t.default = 3), t.default_proc, t[0]] }
after { |t| t.default_proc = proc { 7 }; seen = t[0]; t.default_proc = nil; [seen, t[0]] }
after { |t| t.default_proc = 1 }
show { [h.fetch(:c, 1), h.fetch(:z, 1), h.fetch(:z) { [it] }, h.fetch_values(:a, :c), h.values_at(:a, :z), h.dig(:c, 1), h.to_proc.call(:a), %i[a b].map(&h)] }
show { h.fetch("k" * 100) }
show { h.fetch_values(:z) }
show { h.fetch(:z) rescue [$!.key, $!.receiver] }
show { h.dig(:a, 1) }
show { [h.key?(:c), h.value?(2.0), h.key(2), h.key(9), h.assoc(:b), h.assoc(1), { 1 => 2 }.assoc(1.0), h.rassoc(nil), h.keys, h.values, h.to_a, h.invert] }
show { [0, 1, 2, -1].map { { a: [1, [2]] }.flatten(it) } << h.flatten }
show { [h.select { |_, v| v }, h.reject { |k| k == :a }, h.select { |*all| all.size == 2 }, h.compact, h.slice(:b, :z, :a), h.except(:a, :z)] }
show { [h.any?, {}.any?, h.any?([:a, 1]), h.any? { |_, v| v == 3 }, h.any? { |pair| pair == [:b, 2] }] }
show { seen = []; h.each { seen << it }.each { |k, v| seen << k }.each_key { seen << it }.each_value { seen << it }; seen }
show { h.each(&->(k, v) {}) }
show { [h.merge, h.merge({ a: 5 }, Pairs.new), h.merge(h) { |k, x, y| [k, x, y] }, Table[h].merge(h).class, Hash.new(3).merge(h).default] }
show { h.merge(1) }
show { [h.to_h.equal?(h), Table[h].to_h.class, h.to_h { |k, v| [v, k] }, h.transform_values(&:to_s), h.transform_keys(&:to_s), h.transform_keys({ a: :b }), h.transform_keys({ a: 1 }, &:to_s)] }
show { h.to_h { 1 } }
show { h.to_h { [1] } }
show { h.transform_keys(nil) }
show { t = Table.new(1).update(h); [t.select { 1 }, t.reject {}, t.compact, t.slice(:a), t.except, t.invert, t.transform_values { 1 }, t.dup, t.to_h].map { [it.class, it.default] } }
show { t = h.dup.compare_by_identity; [t.select { 1 }, t.reject {}, t.compact, t.slice(:a), t.except, t.invert, t.transform_values { 1 }, t.transform_keys { 1 }, t.merge({}), Hash[t], {}.replace(t)].map(&:compare_by_identity?) }
show { t = {}.compare_by_identity; t["a".dup] = t["a".dup] = 1; [t, t["a"], t.keys[0].frozen?, h == h.dup.compare_by_identity, {} == {}.compare_by_identity] }
show { [h == h.to_a.reverse.to_h, { a: 1 } == { a: 1.0 }, { a: 1 }.eql?({ a: 1.0 }), { 1 => 1 } == { 1.0 => 1 }, h == 1, h.hash == h.to_a.reverse.to_h.hash, { h => 1 }[h.dup]] }
show { [{}, { a: 1 }, { a: 2 }, h].map { [it < h, it <= h, h > it, h >= it] } }
show { h < 1 }
after { |t| [t.delete(:a), t.delete(:z), t.delete(:z) { [it] }, t.shift, t.store(:k, 1)] }
after { |t| [t.clear.size, t.shift] }
after { |t| [t.select! { 1 }, t.reject! {}, t.compact!.size, t.compact!, t.keep_if { 1 }.size, t.delete_if { |_, v| v.odd? }.size] }
after { |t| t.update(t) { |_, x, y| [x, y] }.size }
after { |t| t.transform_values!(&:to_s).transform_keys!(&:succ).size }
after { |t| t.transform_keys! { |k| break if k == :c; k.succ } }
after { |t| t.transform_values! { t.delete(:b); 0 }.size }
after { |t| t.replace(Hash.new(4).update(z: 1))[:q] }
after { |t| t.each { |k, _| t.delete(:b); t[k] = 0 }.size }
after { |t| t.each { t.clear }.size }
after { |t| (t.each { break }; t[:new] = 1) }
[-> { it[:new] = 1 }, -> { it.rehash }, -> { it.replace({}) }, -> { it.compare_by_identity }].each { |change| after { |t| t.each { change.(t) } } }
show { key = [1]; t = { key => 1, [2] => 2 }; key[0] = 2; t.rehash }
show { key = [1]; t = (2..20).to_h { [it, 0] }.merge(key => 1); key << 2; t.shift until t.empty?; t }
show { key = +"k"; t = { key => 1 }; key << "x"; [t, t.keys[0].frozen?] }
show { t = {}; 500.times { t[it] = it; t.delete(it - 3); t.shift if it % 7 == 0 }; t }
show { %i[each each_key each_value select reject! keep_if transform_keys transform_keys! transform_values].map { h.send(it).size } }
{ store: [1, 2], delete: [1], shift: [], clear: [], update: [], replace: [{}], rehash: [], compact!: [], select!: [], "default=": [1],
  transform_keys!: [], transform_values!: [], compare_by_identity: [] }.each { |name, args| show { {}.freeze.send(name, *args) { 1 } } }
show { [Hash.ruby2_keywords_hash?(h), Hash.ruby2_keywords_hash?(Hash.ruby2_keywords_hash(h)), h.deconstruct_keys(nil)] }
