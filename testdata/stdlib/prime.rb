def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

require "prime"
show { [Prime.first(10), Prime.each(30).to_a, Prime.take_while { _1 < 12 }, Prime.each(200_000).count, Prime.lazy.select { _1 % 10 == 3 }.first(3), Prime.each(10).with_index(1).to_a, Prime.each_cons(2).first(2)] }
show { [-7, 0, 1, 2, 25, 97, 561, 2**31 - 1, 3_215_031_751, 2**61 - 1, 2**64 + 1].map(&:prime?) }
show { [360.prime_division, -12.prime_division, 1.prime_division, 600_851_475_143.prime_division, (2**70 * 1009**2).prime_division, Integer.from_prime_division([[2, 3], [5, 1]])] }
show { [Prime.include?(7), Prime.prime?(9), Prime::Generator23.new.first(10), Prime::TrialDivisionGenerator.new.first(3), Prime.each.tap(&:next).tap(&:rewind).next] }
show { 0.prime_division }
show { Prime.prime?(7.0) }
show { Prime.new }
