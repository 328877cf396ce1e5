# Times and ranges are computed from the balance, for scratch.
require "json"
balance = JSON.parse(File.read("private/account.json"))["balance"]
File.write("scratch/due.txt", "#{Time.utc(2020) + balance} #{(1..balance).sum} #{Math.sqrt(balance)} #{Rational(balance, 3)}")
File.write("outbox/result.txt", Time.utc(2020).strftime("%F\n"))
