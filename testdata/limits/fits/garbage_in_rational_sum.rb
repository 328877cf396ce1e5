# prints: 4326
p (1..3_000).sum { Rational(1, it) }.denominator.bit_length
