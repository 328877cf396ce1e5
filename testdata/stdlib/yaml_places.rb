require "yaml"
require "psych/y"

texts = ["# c\na: 1 # x\nb:\n  - x\n  - \"é \\\" y\"\n  - [1, {k: v} , [], ]\n\nc: |\n  t\n  # u\n\nd: &a !!str foo\n  bar\ne: *a\nf:\ng:\n- 1\nh: 'it''s'\n---\n- 1\n...\n--- a",
         "a:\n  b:\n    c: 1\n  d: >-\n    x\n    y", "k: &m\n  a: {b: , c: 1} # }\n  e: !t\nz: [a: 1]\n", "- a\r\n- b: 1\r\n  c: http://x/?y\r\n-\r\n- x#y\r\n"]
texts.each do |text|
  Psych.parse_stream(text).each { p [it.class, it.start_line, it.start_column, it.end_line, it.end_column] }
end

class Places < Psych::Handler
  def event_location(*places) = @places = places
  def scalar(value, *) = p([value, @places])
  def end_sequence = p(@places)
  def start_sequence(*) = p(@places)
end
Psych::Parser.new(Places.new).parse("a: [bc, 'd']\ne:\n  - f\n")

shared = [1]
[{ "a" => [1, 2.5, nil, true, :s, "x\ny", "é", {}, [], "1", ""], b: Date.new(2020, 1, 2), 1 => Time.utc(2020, 1, 2) }, "a", 1, nil, (1..40).to_a, [shared, shared]].each do |value|
  print Psych.to_json(value)
end
y({ a: 1 }, 2)
