# Prints what CRuby makes of chosen and random patterns, one JSON line each:
#   ruby testdata/oracle.rb COUNT SEED > testdata/oracle.jsonl
# A line is [pattern, flags, error or [[subject, first match, start of the last], ...]].
require "json"
$VERBOSE = nil
srand Integer(ARGV[1])

def offsets(match) = match && (0...match.size).flat_map { match.byteoffset(_1) }.map { _1 || -1 }

def record(source, flags, subjects)
  regexp = Regexp.new(source, flags, timeout: 0.2)
  puts JSON.generate([source, flags, subjects.map { |s| [s, offsets(regexp.match(s)), s.byterindex(regexp) && $~.byteoffset(0)[0]] }])
rescue Regexp::TimeoutError
  nil
rescue RegexpError => e
  puts JSON.generate([source, flags, e.message[/\A(.*?): \//m, 1]])
end

File.foreach(File.join(__dir__, "patterns.txt"), chomp: true, encoding: "UTF-8") do |line|
  source, *subjects = line.split("\t")
  record(source, 0, subjects.map { JSON.parse(%("#{_1}")) })
end

ATOMS = %w[a a a b b c ab é A 1 = . . \\w \\W \\d \\s \\S \\n [ab] [^a] [a-c1] [é日] [^é\\n] [[:alpha:]] \\p{Lu} [\\w&&[^b]] \\R \\h].freeze
ANCHORS = %w[^ $ \\A \\z \\Z \\b \\B (?<=a) (?<!b) (?<=é|ab) (?<!\\w\\w|1)].freeze
QUANTIFIERS = %w[* + ? * + ? *? +? ?? *+ ++ ?+ {2} {1,2} {,2} {2,} {1,3}?].freeze

# Returns a pattern and whether it can be empty. A group that can is repeated only
# if it captures nothing: CRuby's captures in an empty round follow no rule.
def piece(depth)
  return [ANCHORS.sample, true] if rand < 0.1
  return ["\\1", true] if rand < 0.02
  text, empty = ATOMS.sample, false
  if depth > 0 && rand < 0.4
    opener = %w[( ( ( (?: (?: (?> (?= (?! (?i: (?m:].sample
    body, empty = pattern(depth - 1)
    text = "#{opener}#{body})"
    empty ||= opener.match?(/[=!]/)
  end
  return [text, empty] if rand < 0.5 || (empty && text.match?(/\((?!\?)/))
  quantifier = QUANTIFIERS.sample
  [text + quantifier, empty || quantifier.match?(/\A(\*|\?|\{,)/)]
end

def pattern(depth)
  branches = Array.new([1, 1, 1, 2, 3].sample) { Array.new(rand(1..3)) { piece(depth) } }
  [branches.map { _1.map(&:first).join }.join("|"), branches.any? { _1.all?(&:last) }]
end

LETTERS = ["a", "a", "a", "b", "b", "c", "A", "1", " ", "\n", "=", "é", "É", "日"].freeze
Integer(ARGV[0]).times do
  record(pattern(rand(3))[0], [0, 0, 0, 1, 4].sample, Array.new(4) { Array.new(rand(12)) { LETTERS.sample }.join })
end
