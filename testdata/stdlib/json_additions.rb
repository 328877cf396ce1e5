require "json"
require "json/add/core"
require "json/add/set"
require "json/add/ostruct"
require "json/add/bigdecimal"
require "json/add/rational"
require "json/add/complex"

Pair = Struct.new(:a, :b)
[Date.new(2020, 1, 2), DateTime.new(2020, 1, 2, 3, 4, 5, "+02:00"), Time.at(5, 7, :nsec), 1...3, /a/i, Pair.new(1, :b), RuntimeError.new("x"),
 Set[1], OpenStruct.new(a: 1), BigDecimal("1.5"), 1/3r, 1 + 2i].each do |value|
  puts text = JSON.generate([value])
  p JSON.parse(text, create_additions: true), JSON.parse(text).first.class
end

class Note
  def initialize(name) = @name = name
  def to_json(*) = { JSON.create_id => "Note", "name" => @name }.to_json(*)
  def self.json_create(fields) = new(fields["name"]).tap { File.write("made", "") }
  def save = File.write(@name, "saved")
end
JSON.create_id = "kind"
p JSON.load(JSON.generate("notes" => [Note.new("a")]))["notes"].first.save, File.exist?("made")
p JSON.parse('{"kind":"Object"}', create_additions: true), (JSON.parse('{"kind":"None"}', create_additions: true) rescue $!)

coder = JSON::Coder.new(symbolize_names: true) { |value, is_key| Range === value ? value.to_a : is_key ? value.to_s : value }
p coder.dump({ 1 => 1..2, b: :c }), coder.load('{"a":1}'), (coder.dump(Object.new) rescue $!.message), (JSON::Coder.new.dump(1r) rescue $!.message)
