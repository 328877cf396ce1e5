# A block answers with a private string or nil, for public reasons.
token = File.read("private/token.txt")
signed = [1, 2, 3].filter_map { |n| "#{n}#{token}" if n.odd? }
File.write("outbox/result.txt", "#{signed.size}\n")
