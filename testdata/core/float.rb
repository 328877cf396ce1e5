def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

nan = Float::NAN
inf = Float::INFINITY
show { [2.5.round, -2.5.round(half: :even), 2.5.round(half: :down), 2.675.round(2), 5.015.round(2), 0.285.round(2, half: :even), 1234.5.round(-2), 1e20.round, 0.1.round(20), 1e-20.round(3), 0.49999999999999994.round] }
show { [291.39999999999998.floor(6), 0.1.ceil(15), -1.25.truncate(1), 1.25.floor(1), 12.5.ceil(-1), -0.001.ceil(1), 1e-30.ceil(2), nan.round(2), inf.floor(1)] }
show { nan.round }
show { inf.to_i }
show { [5.5 % -2, -5.5.modulo(inf), 5.5.divmod(-2), 1e20.divmod(3), 5.5.div(2), 5.5.remainder(-2), 1.0 / 0, 1.0.quo(2r)] }
show { 1.0.divmod(0) }
show { inf.divmod(2) }
show { [1.05**10, 1.07**30, 1.005**-360, 0.9**2.5, 10.0**22, 10.0**-5, 2.0**1024, 2.0**-1074, (-2.0)**3, (-1.5)**71, (-2.0)**0.25] }
show { [nan == nan, nan <=> 1, nan.eql?(nan), 0.0 == -0.0, inf <=> 10**400, 1.0.eql?(1), inf.infinite?, -inf.infinite?, 1.0.infinite?, nan.finite?] }
show { [0.75.to_r, 0.3.rationalize, 0.3.rationalize(0.05), -3.14.rationalize(Rational(1, 100)), 1e22.rationalize, 0.1.denominator, nan.numerator] }
show { [1.0.next_float, 0.0.prev_float, -0.0.arg, 1.5.coerce(2), Float::MAX, Float::MIN, Float::EPSILON, Float::DIG] }
show { [Math.sin(1), Math.cos(Math::PI / 2), Math.sin(Math::PI), Math.tan(Math::PI / 4), Math.sin(1e9), Math.asin(0.3), Math.acos(-0.999), Math.atan(7), Math.atan2(-1, -2), Math.atan2(0, -0.0)] }
show { [Math.exp(1), Math.exp(-745), Math.exp(710), Math.log(10), Math.log(0), Math.log(1000, 10), Math.log(8, 2), Math.log(10**400), Math.log2(10), Math.log2(2**2000), Math.log10(0.3)] }
show { (-22..22).all? { Math.log10(10.0**_1) == _1 } }
show { [Math.sinh(2), Math.cosh(0.2), Math.tanh(0.5), Math.cbrt(-27), Math.hypot(3, 4), Math.sqrt(-0.0), Math.sqrt(1/4r), Math.frexp(12), Math.ldexp(0.75, 4), Math.gamma(20), Math.gamma(0.5), Math.lgamma(-0.0)] }
show { Math.sqrt(-1) }
show { Math.acos(2) }
show { Math.gamma(-1) }
show { Math.log("1") }
