# A list of a public length is filled with the token.
token = File.read("private/token.txt")
copies = Array.new(3) { |index| "#{index}#{token}" }
File.write("outbox/result.txt", "#{copies.size} #{copies.fill { token }.size}\n")
