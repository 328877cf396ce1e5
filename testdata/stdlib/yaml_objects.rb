require "ostruct"
require "yaml"

Pair = Struct.new(:a, :b)
Point = Data.define(:x)
class List < Array; end

class Plain
  attr_reader :name, :me
  def initialize = (@name, @me = "p", self)
  def present? = File.exist?(name)
end

class Money
  attr_reader :cents
  def initialize(cents) = @cents = cents
  def encode_with(coder) = coder["amount"] = cents / 100.0
  def init_with(coder) = @cents = (coder["amount"] * 100).round
end

class Tagged
  yaml_tag "!tagged"
  attr_reader :text
  def encode_with(coder) = coder.scalar = "text"
  def init_with(coder) = @text = coder.scalar
end

class Row
  def encode_with(coder) = coder.represent_seq(nil, [1, "a"])
end

values = [Pair.new(1, :b), Point.new(2), List[1], 1...3, /a+/i, 2r, Set[1], String, OpenStruct.new(a: 1), Pathname("a"), KeyError.new("gone")]
puts text = values.to_yaml
p YAML.unsafe_load(text)
puts text = [Plain.new, Money.new(150), Tagged.new, Row.new].to_yaml
plain, money, tagged, row = YAML.safe_load(text, permitted_classes: [Plain, Money, Tagged], aliases: true)
p plain.name, plain.me.equal?(plain), plain.present?, money.cents, tagged.text, row
p((YAML.safe_load(text) rescue $!), (YAML.unsafe_load("--- !ruby/object:Absent {}") rescue $!))

YAML.add_domain_type("", "Ref") { |type, value| { type => value } }
p YAML.unsafe_load("a: !Ref b")

source = <<~YAML
  name: &n 'app'
  ports: [80, "443"]
  env: {a: b}
  again: *n
  notes: |
    text
  list:
  - !!str 1
YAML
document = YAML.parse(source)
p document.class, document.root.children.map { [it.class, it.start_line, it.start_column] }, document.to_ruby(symbolize_names: true)
p document.grep(Psych::Nodes::Scalar).map { [it.value, it.style, it.plain, it.quoted, it.tag, it.anchor] }, YAML.parse("")
stream = YAML.parse_stream("#{source}---\n- 2\n")
stream.grep(Psych::Nodes::Scalar).each { it.value = "8080" if it.value == "80" }
puts stream.to_yaml
p stream.to_ruby.last, (YAML.parse("a: [") rescue $!.class)
