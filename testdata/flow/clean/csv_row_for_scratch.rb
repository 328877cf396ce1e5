# A row with the token goes to a scratch table, and a public one to the outbox.
require "csv"
CSV.open("scratch/keys.csv", "w") { |csv| csv << ["ada", File.read("private/token.txt")] << ["grace", "none"] }
File.write("outbox/result.txt", CSV.generate_line(%w[ada grace]))
