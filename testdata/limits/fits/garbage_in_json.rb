# prints: 700
require "json"
record = { "text" => "x" * 100_000 }
p 700.times.sum { JSON.parse(record.to_json).size }
