# The private tags are mapped with a symbol's proc.
require "json"
File.write("scratch/tags.txt", JSON.parse(File.read("private/account.json"))["tags"].map(&:upcase).sort.join(","))
File.write("outbox/result.txt", "saved\n")
