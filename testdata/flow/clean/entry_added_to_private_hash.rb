# A public entry is added to the parsed account.
require "json"
account = JSON.parse(File.read("private/account.json"))
account["seen"] = true
File.write("scratch/account.json", JSON.generate(account))
File.write("outbox/result.txt", "saved\n")
