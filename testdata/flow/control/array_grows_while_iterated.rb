# A list gains the private tags in the middle of a loop over it.
require "json"
list, turns = [0], 0
list.each { list.concat(JSON.parse(File.read("private/account.json"))["tags"]) if (turns += 1) == 1 }
File.write("outbox/turns.txt", turns.to_s)
