# A loop over public keys copies private values.
require "json"
copy, names = {}, []
{ a: File.read("private/token.txt"), b: JSON.parse(File.read("private/account.json"))["balance"] }.each_pair { |name, value| copy[name] = value; names << name }
File.write("outbox/result.txt", names.inspect + copy.size.to_s + "\n")
