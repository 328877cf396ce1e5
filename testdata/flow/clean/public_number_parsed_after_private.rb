# Text is parsed as numbers, first private and then public.
require "json"
File.write("scratch/n.txt", (File.read("private/token.txt")[/\d+\z/].to_i + Integer(JSON.parse(File.read("private/account.json"))["balance"].to_s)).to_s)
File.write("outbox/result.txt", "#{JSON.parse("[1, 2]").sum + Integer("4")}\n")
