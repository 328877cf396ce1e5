# The private entry is deleted before the hash is serialised.
require "json"
config = { "key" => File.read("private/token.txt"), "host" => "box" }
key = config.delete("key")
File.write("scratch/key.txt", key)
File.write("outbox/result.txt", JSON.pretty_generate(config) + "\n")
