# Reads file names as JSON, and writes CRuby's verdict on variants of each file
# that lack one token.
require "json"
require "prism"

count, seed = ARGV.map { Integer(it) }
random = Random.new(seed)

samples = JSON.parse($stdin.read).to_a.flat_map do |file|
  source = File.read(file, mode: "rb", encoding: "UTF-8")
  tokens = Prism.lex(source).value.map(&:first).reject { %i[COMMENT EOF IGNORED_NEWLINE].include?(it.type) }
  tokens.sample(count, random:).map do |token|
    from, to = token.location.start_offset, token.location.end_offset
    refusal = Prism.parse(source.byteslice(0, from) + source.byteslice(to..)).errors.first&.message
    { file:, from:, to:, refusal: refusal.to_s.scrub }
  end
end
puts JSON.generate(samples)
