sum = Rational(1, 3)
loop { sum = sum * sum + Rational(1, 7) }
