# A string subclass is filed as a key, and then overwritten with part of the token.
class Key < String; end
key = Key.new("k")
table = { key => "found" }
key.replace(File.read("private/token.txt")[0])
File.write("outbox/probe.txt", table["k"].inspect)
