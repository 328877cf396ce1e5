# A public number of rounds compounds a private balance.
require "json"
balance = JSON.parse(File.read("private/account.json"))["balance"]
rounds = 0
3.times do
  balance = (balance * 1.05).round(2)
  rounds += 1
end
File.write("scratch/balance.txt", [balance, 0].max.to_s)
File.write("outbox/result.txt", "#{rounds} rounds\n")
