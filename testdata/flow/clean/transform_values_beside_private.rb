# Every value is wrapped, and a public one is written.
config = { key: File.read("private/token.txt"), host: "box", port: "80" }.transform_values { |value| "[#{value}]" }
File.write("outbox/result.txt", config[:host] + config[:port] + "\n")
