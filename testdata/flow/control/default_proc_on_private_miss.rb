# A default proc runs only when a private key is missing.
require "json"
missed = false
table = Hash.new { missed = true }.update("Ada" => 1)
table[JSON.parse(File.read("private/account.json"))["owner"]]
File.write("outbox/missed.txt", missed.to_s)
