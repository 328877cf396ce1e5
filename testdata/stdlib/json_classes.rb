require "json"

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
