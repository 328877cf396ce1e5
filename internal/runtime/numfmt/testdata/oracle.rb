# Prints what CRuby makes of random numbers and directives, one JSON line each:
#   ruby testdata/oracle.rb COUNT SEED > testdata/oracle.jsonl
# A line is [operation, argument, input, result]; "!" is a refusal.
require "json"
$VERBOSE = nil
srand Integer(ARGV[1])

def record(operation, argument, input)
  result = begin
    yield
  rescue ArgumentError, ZeroDivisionError
    "!"
  end
  puts JSON.generate([operation, argument, input, result].map(&:to_s))
end

def directive(verbs) = "%#{"-+ 0#".chars.select { rand < 0.25 }.join}#{rand(1..14) if rand < 0.5}#{".#{rand(rand(1..18))}" if rand < 0.7}#{verbs.chars.sample}"
def integer = [0, 1, rand(300), rand(2**40), 2**63, 8**rand(30), rand(2**90)].sample * [1, -1].sample

def float
  return [0.0, -0.0, Float::INFINITY, -Float::INFINITY, Float::NAN, 5e-324, Float::MAX, 1e15, 1e16].sample if rand < 0.05
  [rand, "#{rand(10**rand(8))}5e#{rand(-9..1)}".to_f, rand * 10**rand(-20..20), rand(1000) / 8.0].sample * [1, -1].sample
end

PIECES = [*%w[0 1 1 7 9 12 12 5 _ . . e e- - + / i @ 0x 0b 0o f p z 9223372036854775808], " "].freeze
Integer(ARGV[0]).times do
  directive("duxXobBf").then { |d, n = integer| record("integer", d, n) { format(d, n) } }
  directive("fffeEgGaA").then { |d, f = float| record("float", d, f) { format(d, f) } }
  directive("f").then { |d, r = Rational(integer, rand(1..40))| record("rational", d, r) { format(d, r) } }
  float.then { |f| record("to_s", "", format("%.17g", f)) { f } }
  s = Array.new(rand(1..5)) { PIECES.sample }.join
  next if s.match?(/e[-+]?[\d_]{3}/)
  # CRuby half accepts an exponent or a hexadecimal float that has no digits, and
  # misrounds long hexadecimal floats; this package does neither.
  next if s.match?(/e(?![-+]?\d)|0x(\.(?!\h)|0x|\h{14})/)
  base = [0, 0, 2, 8, 10, 16, 36].sample
  record("to_i", base, s) { s.to_i(base) }
  record("Integer", base, s) { Integer(s, base) }
  record("to_i", -8, s) { s.oct }
  record("to_f", "", s) { s.to_f }
  record("Float", "", s) { Float(s) }
  record("to_r", "", s) { s.to_r }
  record("Rational", "", s) { Rational(s) }
  next if s.include?("@")
  record("to_c", "", s) { s.to_c.rect.join(" ") }
  record("Complex", "", s) { Complex(s).rect.join(" ") }
end
