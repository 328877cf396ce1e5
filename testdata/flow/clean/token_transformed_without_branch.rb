# String methods work on the token and nothing tests the results.
token = File.read("private/token.txt")
parts = token.split("-")
masked = token[0, 2] + "*" * 4 + token.reverse.tr("a-z", "n-za-m").sub(/\d+/, "#").center(30)
File.write("scratch/masked.txt", masked + parts.last + token.size.to_s)
File.write("outbox/result.txt", "masked\n")
