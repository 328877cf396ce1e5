def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

show { [0, 42, -5, 2**32, 2**33 + 5, 10**40].map { Random.new(_1).rand } }
r = Random.new(7)
show { [r.rand(10), r.rand(2**40), r.rand(2**80), r.rand(2.5), r.rand(1..6), r.rand(1...6), r.rand(1.0..2.0), r.rand(1.0...2), r.rand(-1e308..1e308), r.bytes(5), r.seed, r.random_number(-1)] }
show { [r.dup == r, r.dup.rand == r.rand, Random.new(1) == Random.new(2), Array.new(1300) { r.rand(100) }.sum] }
show { r.rand(0) }
show { r.rand(nil) }
show { rand(false) }
show { r.rand(2..1) }
show { r.rand(1..) }
show { r.rand("1") }
show { Random.new(1).freeze.seed }
show { srand(3) && [rand, rand(10), rand(-10), rand(0), rand(nil), rand(1.9), rand(2..1), rand(5..9), Random.rand(10), Random.bytes(2), Random.random_number(10), Random.seed, srand(4)] }
show { [[1, 2, 3, 4, 5].shuffle, [1, 2, 3, 4, 5].shuffle(random: Random.new(1)), [1, 2, 3, 4, 5].sample(random: Random)] }
show { [Random.new.seed != Random.new.seed, Random.urandom(3).bytesize, Random.ancestors.first(3)] }
