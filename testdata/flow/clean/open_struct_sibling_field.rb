# A public field of an OpenStruct that holds the token is written.
require "ostruct"
settings = OpenStruct.new(host: "box", key: File.read("private/token.txt"))
settings.port = 80
File.write("outbox/result.txt", "#{settings.host}:#{settings.port}\n")
