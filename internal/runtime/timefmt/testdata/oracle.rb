# Prints what CRuby makes of random times, formats and texts, one JSON line each:
#   ruby testdata/oracle.rb COUNT SEED > testdata/oracle.jsonl
# A line is [operation, format, input, result].
require "date"
require "json"
srand Integer(ARGV[1])

def record(*line) = puts(JSON.generate(line))

def describe(fields)
  return "!" unless fields
  fields[:sec_fraction] = fields[:seconds] % 1 if fields[:seconds].is_a?(Rational)
  fields[:seconds] &&= fields[:seconds].floor
  fields[:sec_fraction] &&= (fields[:sec_fraction] * 10**9).floor
  fields.compact.map { _1.join("=") }.sort.join(" ")
end

VERBS = [*"a".."z", *"A".."Z", "%", "+", "z", ":z", "::z", ":::z", ":d", "Ey", "Od", "Ed"].freeze
DATES = [
  "%F", "%Y/%m/%d", "%m/%d/%Y", "%d/%m/%y", "%-m/%-d", "%Y/%m", "%Y-%m", "%d.%m.%Y", "%Y.%m.%d", "%d-%m-%Y", "%y-%m-%d", "%B %-d, %Y", "%b %-d %y", "%b. %-dth, %Y",
  "%-d %b %Y", "%-dth of %B %Y", "%-dnd %B", "%a, %d %b %Y", "%A, %d-%b-%y", "%A %B %e", "%B %Y", "%Y %b %d", "%Y-%b-%d", "%b-%d-%Y", "%d%^b%Y", "%d/%b/%Y", "%B",
  "%Y%m%d", "%y%m%d", "%Y%j", "%Y-%j", "%G-W%V-%u", "%GW%V", "--%m-%d", "%b %-d '%y", "%-d %b %-y BC", "H%y.%m.%d", "%Y", "%-dth", "%s", "due on %F,", "%a", "", "soon"
].freeze
CLOCKS = ["", "", "", " %T", "T%T", "T%T.%L", " %T,%N", " %R", " %-l%P", " at %-l:%M %p", " %r", " %-l p.m.", "T%H%M%S", "%H%M%S", "T%H%M%S.%L", " %Hh%Mm", " %H"].freeze
ZONES = ["", "", "", "Z", "%z", "%:z", " %z", " UTC", " GMT", " EST", " pdt", " CEST", " GMT+9", " +5.5", " Eastern Standard Time", " XYZ", " %Y", " %z (JST)"].freeze

Integer(ARGV[0]).times do
  seconds = [rand(2**31), rand(2**31), Time.utc(rand(1990..2030)).to_i + rand(-4..4) * 86_400, rand(-10**11..10**12)].sample
  offset = ["UTC", 0, 3600, -12_600, 19_800, -1800, 39_600, 3723].sample
  time = Time.at(seconds, rand(10**9), :nsec, in: offset)
  input = "#{seconds} #{time.nsec} #{offset}"
  4.times do
    format = "%#{["", "", "-", "_", "0", "^", "#", "^_", "-^"].sample}#{rand(1..30) if rand < 0.3}#{VERBS.sample}|"
    record("time", format, input, time.strftime(format))
    record("date", format, input, time.to_datetime.gregorian.strftime(format)) if time.year > 1600
  end
  next unless time.year.between?(1900, 2100)
  format = DATES.sample + CLOCKS.sample.then { _1.empty? ? _1 : _1 + ZONES.sample }
  text = time.strftime(format)
  record("parse", "", text, describe(Date._parse(text)))
  [format.gsub(/%[-^]/, "%"), Array.new(rand(1..3)) { "%#{VERBS.sample}" }.join(["", " ", "-"].sample)].each do |pattern|
    text = time.strftime(pattern)
    text = [text, text, text.downcase, text.chop, "#{text} x", text.sub("0", "")].sample
    record("strptime", pattern, text, describe(Date._strptime(text, pattern)))
  end
end
