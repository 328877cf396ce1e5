def show(line)
  puts "#{line}: #{yield.inspect}".gsub(/0x\h+/, "0x")
rescue StandardError => e
  puts "#{line}: #{e.class}: #{e.message}".gsub(/0x\h+/, "0x")
end

show(__LINE__) { {a: 1, b: 2}.each_with_index.map { |(k, v), i| [k, v, i] } }
show(__LINE__) { {a: 1, b: 2}.min_by { |_, v| -v } }
show(__LINE__) { {a: 1, b: 2}.each_slice(1).map(&:to_h) }
show(__LINE__) { {a: 1, b: 2}.each_cons(2).map { |(a, _), (b, _)| [a, b] } }
show(__LINE__) { {a: 1, b: 2}.flat_map { |k, v| [k] * v } }
show(__LINE__) { {a: 1, b: 2}.each.with_index(1).map { |(k, v), i| i } }
show(__LINE__) { {a: 1, b: 2}.map(&:first) }
show(__LINE__) { {a: 1, b: 2}.map { _1 } }
show(__LINE__) { {a: 1, b: 2}.map { it } }
show(__LINE__) { {a: 1, b: 2}.map { |k, | k } }
show(__LINE__) { {a: 1, b: 2}.map { |k, *r| r } }
show(__LINE__) { {a: 1, b: 2}.map { |k, v = 3| v } }
show(__LINE__) { {a: 1, b: 2}.map { |k, v, w| [k, v, w] } }
show(__LINE__) { {a: 1, b: 2}.map { |(k, v), w| [k, v, w] } }
show(__LINE__) { {a: [1, 2]}.map { |k, (a, b)| [k, a, b] } }
show(__LINE__) { {a: 1, b: 2}.count { |k, v| v > 1 } }
show(__LINE__) { {a: 1, b: 2}.lazy.map { |k, v| v }.to_a }
show(__LINE__) { {a: 1, b: 2}.lazy.select { |k, v| v > 1 }.to_h }
show(__LINE__) { {a: 1, b: 2}.each_key.with_index.to_a }
show(__LINE__) { {a: 1, b: 2}.select.with_index { |(k, v), i| i == 0 } }
show(__LINE__) { {a: 1, b: 2}.transform_values.with_index { |v, i| v + i } }
show(__LINE__) { {a: 1}.group_by { |pair| pair << 3; 1 } }
show(__LINE__) { {a: 1}.sort_by { |pair| pair << 3; 1 } }
show(__LINE__) { [[1, 2], [3, 4]].each_with_index.select { |(a, b), i| i == 1 } }
show(__LINE__) { [3, 1].each_with_index.sort_by { |v, i| v } }
show(__LINE__) { [3, 1].each_with_index.max }
show(__LINE__) { [3, 1].each_with_index.max_by { |v, i| i } }
show(__LINE__) { [3, 1].each_with_index.min_by(&:first) }
show(__LINE__) { [3, 1].each_with_index.map(&:+) }
show(__LINE__) { [3, 1].each_with_index.sum { |v, i| v * i } }
show(__LINE__) { [3, 1].each_with_index.group_by { |v, i| v } }
show(__LINE__) { [3, 1].each_with_index.each_with_object({}) { |(v, i), h| h[v] = i } }
show(__LINE__) { [3, 1].each_with_index.inject(0) { |s, (v, i)| s + v * i } }
show(__LINE__) { [3, 1].each_with_index.find { |v, i| v == 1 } }
show(__LINE__) { [3, 1].each_with_index.reverse_each.to_a }
show(__LINE__) { [3, 1].sort_by.with_index { |v, i| -i } }
show(__LINE__) { [3, 1].group_by.with_index { |v, i| i } }
show(__LINE__) { [3, 1].partition.with_index { |v, i| i == 0 } }
show(__LINE__) { [3, 1].flat_map.with_index { |v, i| [v, i] } }
show(__LINE__) { [3, 1].filter_map.with_index { |v, i| v if i > 0 } }
show(__LINE__) { [3, 1].each_slice(1).with_index.map { |s, i| [s, i] } }
show(__LINE__) { [3, 1].each_with_object([]).with_index { |(v, m), i| m << [v, i] } }
show(__LINE__) { [3, 1].min_by.with_index { |v, i| i } }
show(__LINE__) { [1, 2, 3].each_cons(2).with_index.to_a }
show(__LINE__) { [[1, 2], [3, 4]].each_cons(2).map { |(a, b), (c, d)| a + d } }
show(__LINE__) { [1, 2, 3].each_cons(2).all? { |a, b| a < b } }
show(__LINE__) { [1, 2, 3].each_cons(2) { |a| a.clear } }
show(__LINE__) { Set[1, 2].each_with_index.map { |a, i| a + i } }
show(__LINE__) { Set[1, 2].each.next }
show(__LINE__) { Struct.new(:a, :b).new(1, 2).each_with_index.to_a }
show(__LINE__) { Class.new(Array).new(2, 1).each_slice(1).map(&:class) }
show(__LINE__) { Class.new(Enumerator) { def initialize = super { it << 1 } }.new.map { it } }
show(__LINE__) { Class.new(Enumerator) { def initialize; end; def each = yield(1) }.new.to_a }
show(__LINE__) { (1..3).each_entry.to_a }
show(__LINE__) { (1..3).zip(4..6) }
show(__LINE__) { (1..10).step(3).map { it * 2 } }
show(__LINE__) { (0.0..1.0).step(0.25).each_cons(2).to_a }
show(__LINE__) { 1.step(by: 2).lazy.select(&:odd?).first(2) }
show(__LINE__) { (1..Float::INFINITY).lazy.map { it * 2 }.first(2) }
show(__LINE__) { (1..Float::INFINITY).step(2).first(2) }
show(__LINE__) { (1..Float::INFINITY).first(2) }
show(__LINE__) { (1.0..Float::INFINITY).step(1).size }
show(__LINE__) { 1.step(10, 0) }
show(__LINE__) { 1.step(10, 2.5).to_a }
show(__LINE__) { 10.step(1, -3).with_index.to_a }
show(__LINE__) { 1.step(3, 1r/2).first(3) }
show(__LINE__) { (1..10).step(3).last(0) }
show(__LINE__) { (1..10).%(3).inspect }
show(__LINE__) { (1..3).minmax { |a, b| b <=> a } }
show(__LINE__) { ("a".."e").each_slice(2).to_a }
show(__LINE__) { ("A".."z").include?("_") }
show(__LINE__) { ("a".."z").step(5).to_a }
show(__LINE__) { ("01".."05").to_a }
show(__LINE__) { (:a..:c).include?(:b) }
show(__LINE__) { (1..5).clamp(1, 2) }
show(__LINE__) { case 5 when ..3 then :a when 4.. then :b end }
show(__LINE__) { [1.0, 2].map { (1..2).cover?(it) } }
show(__LINE__) { e = [1,2,3].each; a = []; loop { a << e.next }; a }
show(__LINE__) { e = [1].each; e.next; (e.next rescue 0); e.next }
show(__LINE__) { e = [1].each; e.next; x = (e.next rescue $!); y = (e.next rescue $!); x.equal?(y) }
show(__LINE__) { e = Enumerator.new { |y| begin; y << 1; ensure; $e = 1; end }; e.first; $e }
show(__LINE__) { catch(:a) { Enumerator.new { throw :a, 1 }.next } }
show(__LINE__) { def m = Enumerator.new { return 1 }.next; m }
show(__LINE__) { e = Enumerator.new { |y| y << 1; raise ArgumentError, "x" }; e.next; e.next }
show(__LINE__) { [1, 2].lazy.map { |a| break 1 }.to_a }
show(__LINE__) { (1..3).lazy.eager.lazy.map { it }.to_a }
show(__LINE__) { (1..3).lazy.flat_map { [[it]] }.to_a }
show(__LINE__) { (1..3).lazy.take(2).lazy.force }
show(__LINE__) { (1..3).lazy.take(5).take(1).inspect }
show(__LINE__) { (1..3).lazy.cycle.first(4) }
show(__LINE__) { (1..3).lazy.each_entry.class }
show(__LINE__) { (1..3).lazy.chunk.class }
show(__LINE__) { (1..3).lazy.with_index.map { |a| a }.to_a }
show(__LINE__) { (1..3).lazy.each_with_index.map { |a| a }.to_a }
show(__LINE__) { (1..3).lazy.each_with_index.select { |a, i| i > 0 }.map { |a, i| a }.to_a }
show(__LINE__) { (1..3).lazy.zip(4..6).map { |a, b| a + b }.to_a }
show(__LINE__) { (1..3).lazy.to_enum.size }
show(__LINE__) { (1..3).lazy.to_enum(:each) { 9 }.size }
show(__LINE__) { (1..3).lazy.map { it }.dup.to_a }
show(__LINE__) { (1..3).each.size }
show(__LINE__) { [1].each.with_index.with_object(1).to_a }
show(__LINE__) { seen = []; (1..2).lazy.with_index.each { |a| seen << a }; seen }
show(__LINE__) { seen = []; [5].each_with_index.lazy.select { 1 }.each { |*a| seen << a }; seen }
show(__LINE__) { (1..2).lazy.with_index.select { |v, i| i > 0 }.map { |v, i| v }.to_a }
show(__LINE__) { (1..2).lazy.with_index.eager.map { |a| a } }
