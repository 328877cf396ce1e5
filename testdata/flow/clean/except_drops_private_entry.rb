# The private entry is left out before the hash is written.
config = { host: "box", key: File.read("private/token.txt"), port: 80 }
File.write("outbox/result.txt", config.except(:key).inspect + config.slice(:port).inspect + "\n")
