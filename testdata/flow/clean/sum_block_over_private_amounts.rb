# A public loop adds up private amounts, and only the count of rows is published.
require "json"
rows = [{ amount: JSON.parse(File.read("private/account.json"))["balance"] }, { amount: 5 }, { amount: 7 }]
File.write("scratch/total.txt", rows.sum { |row| row[:amount] }.to_s)
File.write("outbox/result.txt", "#{rows.size} rows\n")
