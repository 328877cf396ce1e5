# A constant is defined under the owner's name.
require "json"
Object.const_set(JSON.parse(File.read("private/account.json"))["owner"], 1)
File.write("outbox/defined.txt", defined?(Ada).inspect)
