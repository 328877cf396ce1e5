def try
  p yield
rescue StandardError, NotImplementedError => e
  puts "#{e.class}: #{e.message}"
end

require "ostruct"
o = OpenStruct.new(name: "a", "age" => 3, method: "GET", class: "x", system: "linux")
o.tags = [{ k: 1 }]
o[:z] = nil
o.age += 1
p o, o.method, o.class, o.system, o.missing, o["name"], o.dig(:tags, 0, :k), o.to_h { |k, v| [k.to_s, v] }, o.each_pair.first(2)
p o.respond_to?(:name), o.respond_to?(:name=), o.respond_to?(:nope), o == o.dup, o.dup.method, o.delete_field(:z), OpenStruct.new
try { o.name(1) }
try { OpenStruct.new(a: 1).delete_field(:b) }
try { OpenStruct.new(a: 1).freeze.a = 2 }
loop = OpenStruct.new
loop.me = loop
p loop, [OpenStruct.new(a: 1), OpenStruct.new(a: 1)].uniq, [[OpenStruct.new(a: 1)]].flatten
class Person < OpenStruct
  def greet = "hi #{name}"
end
p Person.new(name: "b").greet, Person.new(a: 1)

require "yaml"
puts OpenStruct.new(a: 1, b: [2]).to_yaml
begin
  OpenStruct.new(a: 1).freeze.b = 2
rescue FrozenError => e
  puts e.message
end
