def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

require "bigdecimal"
require "bigdecimal/util"
require "bigdecimal/math"
def d(x) = BigDecimal(x)
show { [d("0.1") + d("0.2"), d("19.99") * 3, d(1) - 1, d(1) / 3, d("1e30") / 7, 1 - d("0.5"), 0.1 + d(1), d(1) + 1/3r, d(1) / 0, d(0) / 0, d("1e40") * d("1e-40"), [d("1.1"), d("2.2")].sum] }
show { [d(7).div(2), d(2).div(3, 5), d(-7).divmod(d("2.5")), d(-7).remainder(2), d(-7) % d("Infinity"), d("1.2345").add(1, 3), d(1).add(d("1e-900"), 5), d("1.2345").mult(3, 2)] }
show { d(1) % 0 }
show { d(1) + nil }
show { d(1) < nil }
show { [d("1.05")**10, d(3)**-2, d(2)**0.5, d(3).power(100, 5), d(2).sqrt(20), d("0.04").sqrt(5), d(0)**-1, d("-0")**3, d(-2)**d("-Infinity")] }
show { d(-1).sqrt(5) }
show { d(-2)**0.5 }
show { %i[up down half_up half_down half_even ceiling floor].map { |mode| %w[2.45 -2.55 2.451].map { d(_1).round(1, mode).to_s("F") } } }
show { [d("2.5").round, d("25").round(-1), d("2.5").round(half: :even), d("-0.01").round(1), d("2.59").floor(1), d("2.5").ceil, d("-1.5").fix, d("-1.5").frac, d("2.345").round(2, BigDecimal::ROUND_HALF_EVEN)] }
show { d(1).round(1, :odd) }
show { d("NaN").to_i }
show { ["F", "+F", "3F", " 3E", 4].map { [d("-1234567.8901").to_s(_1), d("0.00012").to_s(_1), d("1e4").to_s(_1)] } }
show { [d("12.340").split, d("0.0012").precision_scale, d(100).n_significant_digits, d("-0").sign, d("0.001").exponent, d("1.25").to_r, d("1.25").to_f, d("1.25").to_digits, BigDecimal._load(d("1.25")._dump), format("%.2f", d("1.005"))] }
show { [d("0.1") == 0.1, d("0.5") == 1/2r, d("1e9") > d("9e-9"), d("NaN") <=> 1, d(1) == nil, { d("1.50") => 1 }[d("1.5")], 1 == d(1)] }
show { [" 1_000 ", ".5", "1d3", "1e", "1,5", "-Infinity", "1e99999999999999999999"].map { [BigDecimal(_1, exception: false), _1.to_d] } }
show { [(0.1 + 0.2).to_d, (2 / 3.0).to_d(3), (1/3r).to_d(4), 5.to_d, nil.to_d] }
show { d("abc") }
show { d(nil) }
show { d(1/3r) }
show { BigDecimal.save_limit { BigDecimal.limit(3); BigDecimal.save_rounding_mode { BigDecimal.mode(BigDecimal::ROUND_MODE, :down); d(2) / 3 } } }
show { BigDecimal.save_exception_mode { BigDecimal.mode(BigDecimal::EXCEPTION_NaN, true); d("NaN") } }
show { [BigDecimal.limit, BigDecimal.mode(BigDecimal::ROUND_MODE), BigDecimal.mode(BigDecimal::EXCEPTION_ALL)] }
show { [BigMath.PI(40), BigMath.E(30), BigMath.log(d("12345.678"), 30), BigMath.exp(d("-12.5"), 30), BigMath.sin(d(100), 30), BigMath.cos(d(1), 30), BigMath.atan(d(25), 30)] }
