def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

seed = 7
roll = ->(n) { (seed = seed * 48_271 % 2_147_483_647) % n }
digest = ->(list) { list.inject(0) { |h, n| (h * 31 + n) % 1_000_003 } }
[0, 1, 2, 9, 16, 17, 40, 300, 2000].each do |n|
  keys = Array.new(n) { roll.(n / 4 + 2) - 3 }
  at = (0...n).to_a
  by = ->(&key) { digest.(at.dup.sort_by! { key.(keys[it]) }) }
  show { [by.() { it }, by.() { it * 0.5 }, by.() { it.odd? ? it : it.to_f }, by.() { "a long prefix #{it}" }, by.() { [it % 2, -it] }, by.() { [it.to_s.to_sym, 1.5] }, by.() { it * 1r }] }
  show { [digest.(keys.sort), digest.(keys.map { it * 2**50 }.sort), digest.(keys.map { it * 1.5 }.sort.map(&:to_i)), digest.(at.sort { |a, b| keys[b] <=> keys[a] })] }
  show { [0, 1, 3, 10].map { |k| digest.(at.max(k) { |a, b| keys[a] <=> keys[b] } + at.min(k) { |a, b| keys[a] <=> keys[b] }) } }
end
show { [[0.0, -0.0, -1, 1.0 / 0, 0].sort, %w[b é a B ab].sort, [2**53 + 1, 2.0**53, 2**70].sort, [[1, "b"], [1], [0, "z"]].sort, [2**63 - 1, -2**63, 0].sort] }
show { seen = []; [5, 4, 3, 2, 1].sort { |a, b| seen << a * 10 + b; a <=> b }; seen }
show { [[3, 1, 2].sort { |a, b| (a - b) * 0.1 }, [3, 1, 2].sort { |a, b| (b - a) * 2**70 }, (1..50).to_a.sort { roll.(3) - 1 }.sum] }
show { a = [3, 1, 2]; a.sort { |x, y| a.clear; x <=> y } }
show { [3, 1].sort { nil } }
show { [3, "a"].sort }
show { [nil, 1].sort }
show { [1.0, 0.0 / 0].sort }
show { [[1, 2], [1, "a"]].sort }
show { a = [3, 1, 2]; [a.min, a.max, a.minmax, a.min(2), a.max(9), a.max { |x, y| y <=> x }, a.minmax { |x, y| y <=> x }, [].min, [].max(1), [].minmax] }
show { a = [1, 1.0]; [a.min, a.max] }
[[1, nil], [nil, 1], [1, "a"], ["a", 1], [1.0, nil], [1.0, "a"], [1.0, 0.0 / 0], [0.0 / 0, 1.0], [1, 0.0 / 0]].each { |a| show { a.min }; show { a.max } }
show { [1].max(-1) }
deck = (1..60).to_a
show { [deck.shuffle(random: Random.new(1)).first(9), deck.dup.shuffle!(random: Random.new(2)).last(9), deck.sample(random: Random.new(3))] }
[0, 1, 2, 3, 4, 10, 11, 30, 99].each { |n| show { deck.sample(n, random: Random.new(n)) } }
show { (1..5000).to_a.sample(12, random: Random.new(4)) }
show { srand(5); [deck.sample, deck.sample(2), [1, 2, 3].shuffle, [].sample, [1].sample, rand(100)] }
show { deck.sample(-1) }
show { deck.shuffle(seed: 1) }
show { [[2.5, -1.0, 7.0], [0.0, -0.0], [-0.0, 0.0], [2, 9.5, 1], [1.5, 9, 1], [3, 2**70], [0.0 / 0]].map { [it.min, it.max] } }
show { keys = Array.new(90) { roll.(5) }; at = (0...90).to_a; [at.sort_by { keys[it] }.first(12), at.max_by(5) { keys[it] }, at.min_by(5) { keys[it] }] }
