# The token is formatted, encoded and serialised for scratch only.
require "json"
require "yaml"
token = File.read("private/token.txt")
File.write("scratch/a.txt", format("%-20s|%s", token, [token].pack("m0")))
File.write("scratch/b.json", { key: token, n: 1 }.to_json + JSON.pretty_generate([token]))
File.write("scratch/c.yml", { "key" => token }.to_yaml)
File.write("outbox/result.txt", format("%05d", 42) + { n: 1 }.to_json + "\n")
