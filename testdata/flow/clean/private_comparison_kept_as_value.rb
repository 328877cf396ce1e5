# Comparisons with the token are stored and never tested.
token = File.read("private/token.txt")
checks = { long: token.size > 14, same: token == "x", digit: token.match?(/\d/), none: !token.empty? }
File.write("scratch/checks.txt", checks.inspect)
File.write("outbox/result.txt", "#{checks.size} checks\n")
