# Entries are filtered by their public keys.
config = { host: "box", key: File.read("private/token.txt"), port: 80 }
File.write("outbox/result.txt", config.reject { |name, _| name == :key }.map { |name, value| "#{name}=#{value}" }.join("&") + "\n")
