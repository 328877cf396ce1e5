# A hash is filled under public keys with private values.
token = File.read("private/token.txt")
headers = %w[x y].each_with_object({}) { |name, all| all[name] = "#{name} #{token}" }
File.write("outbox/result.txt", headers.keys.join + "\n")
