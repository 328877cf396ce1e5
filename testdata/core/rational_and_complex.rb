def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

show { [Rational(6, -4), 1/3r + 1/6r, 1/3r - 1/3r, 2/3r * 3, 2/3r / -4, 1/3r + 0.5, (2/3r)**-2, (1/4r)**0.5, 7/2r % 1, (7/2r).divmod(1/3r), 3.quo(6), Rational(2**70, 2**72)] }
show { Rational(1, 0) }
show { 1/2r / 0 }
show { [(5/2r).round, (5/2r).round(half: :even), (-22/7r).round(2), (22/7r).floor(1), (220/7r).ceil(-1), (-7/2r).truncate, (-7/2r).to_i, Rational(10**400, 10**399 * 3).to_f] }
show { (1/3r).round(1.0) }
show { [1/2r == 0.5, 2r == 2, 2r.eql?(2), 1/2r <=> 1, 1/2r <=> nil, { 1/2r => 1 }[Rational(2, 4)], (1/2r).coerce(2), (1/2r).coerce(2.0), (1/2r).frozen?, (355/113r).rationalize(0.01)] }
show { [Rational("1/3"), Rational("1.5e2"), Rational(0.5, "2"), "2/4 cups".to_r, "x".to_r, nil.to_r, nil.rationalize(1), Rational("x", exception: false)] }
show { Rational("1/3x") }
show { Rational(nil) }
show { Rational(1, :a) }
show { [Complex(1, 2) * Complex(3, 4), Complex(1, 2) / Complex(3, 4), Complex(1.0, 2) / 2, Complex(4, 2) / 2, 1 - 2i, 2 * 1.5i, Complex(1, 2).fdiv(2), -Complex(1, 0.0), Complex(1, 2).conj] }
show { [Complex(1, 2)**2, Complex(1, 2)**-2, Complex(1, 1)**7, 1i**(2**70 + 1), Complex(1, 2)**0.5, 1i**1i, 2**Complex(1, 1), 1i**3.0] }
show { [Complex(3, 4).abs, Complex(3, 4).abs2, Complex(0, 1).polar, Complex.polar(2, Math::PI), Complex.polar(1, 2), Complex.rect(1), Complex(1/2r, 1/3r).numerator, Complex::I] }
show { [Complex(1, Float::NAN).to_s, Complex(1/2r, -1/3r), Complex(1, -0.0), Complex(1, 0) == 1, Complex(1, 0) <=> 2, 1i <=> 1, Complex(1, 2).eql?(Complex(1.0, 2)), Complex(1, Float::INFINITY).infinite?] }
show { [Complex("1+2i"), Complex("1.5@0"), "1/2-3ix".to_c, Complex(1i, 1i), Complex("1", "2"), nil.to_c, Complex(3, 0).to_i, Complex("x", exception: false)] }
show { 1i.to_f }
show { 1i < 2 }
show { Complex.rect(1i, 1) }
show { Complex("1+") }
