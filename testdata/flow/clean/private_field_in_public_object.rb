# Fields taken from the private account are stored and joined for scratch.
require "json"
account = JSON.parse(File.read("private/account.json"))
Person = Struct.new(:id, :owner, :tags, keyword_init: true)
person = Person.new(id: 7, owner: account["owner"], tags: account["tags"])
File.write("scratch/person.txt", "#{person.owner.upcase}: #{person.tags.join(", ")} #{account.fetch("balance")}")
File.write("outbox/result.txt", "person #{person.id}\n")
