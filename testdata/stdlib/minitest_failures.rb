require "minitest"
require "minitest/benchmark"

def failure
  yield
rescue Minitest::Assertion => e
  puts e.message, "~"
end

def boom = raise(TypeError, "bad")

test = Minitest::Test.new("a")
failure { test.assert_raises(ArgumentError) { boom } }
failure { test.assert_raises(ArgumentError, KeyError, "why") { [1].each { boom } } }
failure { test.assert_raises(ArgumentError, KeyError, "why") {} }
failure { test.assert_raises(KeyError) }
failure { test.assert_throws(:a) { throw :b } }
letters = ("a".."l").map { "#{it}\n" }.join
[[Object.new, Object.new], ["é", "é".b], [letters, letters.tr("bk", "BK")], [letters, letters.tr("bi", "BI")], ["a\nb\nc\nd", "A\nb\nc\nD"],
 ["a\nb", "a"], ["a\\nb", "a\nb"], ["a", "b"], ["a" * 40, "b"]].each { |pair| failure { test.assert_equal(*pair) } }

p Minitest::Benchmark.bench_range, Minitest::Benchmark.bench_exp(2, 20, 2), Minitest::Benchmark.bench_linear(10, 40)
bench, xs, ys = Minitest::Benchmark.new("a"), [1, 2, 3, 4], [2.0, 4.1, 5.9, 8.3]
[bench.fit_linear(xs, ys), bench.fit_power(xs, ys), bench.fit_exponential(xs, ys), bench.fit_logarithmic(xs, ys)].each { |fit| p fit.map { it.round(8) } }
failure { bench.validation_for_fit(:linear, 0.99).call(xs, ys) }
