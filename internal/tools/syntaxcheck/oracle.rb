# Reads file names as JSON, and writes CRuby's verdict on each file, or on
# variants of it that lack one token.
require "json"
require "prism"

count, seed = ARGV.map { Integer(it) }
random = Random.new(seed)

JSON.parse($stdin.read).to_a.each do |file|
  source = File.read(file, mode: "rb", encoding: "UTF-8")
  cuts = [[0, 0]]
  if count > 0
    tokens = Prism.lex(source).value.map(&:first).reject { %i[COMMENT EOF IGNORED_NEWLINE].include?(it.type) }
    cuts = tokens.sample(count, random:).map { [it.location.start_offset, it.location.end_offset] }
  end
  cuts.each do |from, to|
    result = Prism.parse(source.byteslice(0, from) + source.byteslice(to..), filepath: file)
    verdict = result.success? ? { tree: Tree.format(result.value) } : { refusal: result.errors.first.message.scrub }
    puts JSON.generate({ file:, from:, to:, **verdict })
  end
end
