# A default proc stores private values under public keys.
token = File.read("private/token.txt")
cache = Hash.new { |all, name| all[name] = name + token }
cache["a"]
cache["b"]
File.write("outbox/result.txt", cache.keys.join + "\n")
