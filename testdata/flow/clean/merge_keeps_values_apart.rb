# Two hashes are merged, one with a private value.
options = { host: "box", key: "none" }.merge({ key: File.read("private/token.txt") }, { port: 80 })
File.write("outbox/result.txt", "#{options[:host]}:#{options[:port]} #{options.size}\n")
