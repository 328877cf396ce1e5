def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

min = -2**63
show { [min - 1, -min, min / -1, min % -1, min * -1, min.abs, min.pred, (2**63 - 1).succ, min.gcd(0), 2**32 * 2**31] }
show { [7.divmod(-2), -7.divmod(2.5), -7.remainder(2), 7.remainder(-2.5), 7.ceildiv(2), -7.div(2.0), 7.fdiv(2), (10**400).fdiv(10**399), (10**310).fdiv(1e10)] }
show { 1 / 0 }
show { 1 % 0.0 }
show { 1.div(0.0) }
show { [2**-2, 2**0.5, (-8)**(1.0 / 3), (-4)**0.5, 4**Rational(1, 2), (-1)**(2**70 + 1), 3**40, (-2)**63, 0**0] }
show { 0**-1 }
show { 2**2**70 }
show { [3.pow(200, 7), 3.pow(5, -7), -3.pow(3, 2**70), 5.pow(0, 1)] }
show { 3.pow(-1, 7) }
show { 3.pow(2, 0) }
show { 3.pow(2.0, 5) }
show { [2**53 + 1 > 2.0**53, 2**64 == 2.0**64, 1 <=> Float::NAN, 10**400 <=> Float::INFINITY, -3 < -2.5, 1 <=> "1", 1.eql?(1.0), (2**70).eql?(2**70)] }
show { 1 < "2" }
show { 1 + nil }
show { 1 & 1.5 }
show { [1 << 64, -1 >> 100, 5 << -1, (2**70) >> 68, 0 << 2**70, ~(2**64), -(2**64) & 0xfff << 60, 2**64 | 1, 2**64 ^ -1] }
show { 1 << 2**70 }
show { [0b101101[2], -1[2**70], 0b101101[1, 3], 0b101101[2..4], 0b101101[2...4], 0b101101[2..], 0b101101[4..1], 8[..2], (-2**64)[64], 5[1, -1]] }
show { 9[..2] }
show { [0, -1, 255, -256, 2**64, -2**64, -2**64 - 1].map { [_1.bit_length, _1.size] } }
show { [6.allbits?(2), 6.anybits?(1), 6.nobits?(1)] }
show { [25.round(-1), 25.round(-1, half: :even), -25.round(-1, half: "down"), 25.floor(-1), -25.ceil(-1), 29.truncate(-1), 25.round(2), 1.round(-1000), -1.floor(-25), (10**25 / 2).round(-25)] }
show { 1.round(-1, half: :odd) }
show { 1.round(2**40) }
show { 1.round(nil) }
show { [255.to_s(2), -255.to_s(36), (2**70).to_s(16), 1.to_s.encoding] }
show { 1.to_s(37) }
show { [0.digits, 1234.digits, 1234.digits(100), (10**25).digits(10**10), (2**70).digits(2**65), 5.digits(2**65), (2**65).digits(2**65)] }
show { -1.digits }
show { 1.digits(1) }
show { [65.chr, 65.chr.encoding, 200.chr, 0x20ac.chr("UTF-8"), 200.chr(Encoding::BINARY)] }
show { 256.chr }
show { 0xd800.chr("UTF-8") }
show { 200.chr("US-ASCII") }
show { [Integer.sqrt(24), Integer.sqrt(2**52 + 1), Integer.sqrt(10**40 - 1), 12.gcdlcm(-18), 0.lcm(3), 1.coerce(2.5), (2**70).coerce(2), 1.coerce("2")] }
show { Integer.sqrt(-1) }
show { 1.gcd(1.0) }
show { [Integer.try_convert(2.5), Integer.try_convert("2"), { 2**70 => 1 }[2**70]] }
show { Integer.new }

# Operands large enough to be worked on in pieces.
def sketch(n) = [n.bit_length, n % 1_000_000_007]
a = 3**700_000 + 1
b = 7**200_000 - 2
show { [sketch(a), sketch(a * -b), a.divmod(-b).map { sketch(_1) }, (a * b - 1).divmod(a).map { sketch(_1) }, sketch(Integer.sqrt(a)), Integer.sqrt(b * b - 1) == b - 1] }
show { [sketch((3**90_000 * 11**999).gcd((5**62_000 + 2) * 11**900)), sketch(3.pow(2**700 + 1, 7**6000))] }
show { [a.to_s.size, a.to_s.sum, (10**200_000 + 7).to_s.count("0"), Integer(b.to_s) == b, b.digits.sum, b.digits(1000).size] }
