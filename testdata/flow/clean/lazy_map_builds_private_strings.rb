# A lazy chain over public numbers builds private strings.
token = File.read("private/token.txt")
signed = (1..).lazy.map { |n| [n, "#{n}:#{token}"] }.select { |n, _| n.even? }.first(2)
File.write("outbox/result.txt", signed.map(&:first).inspect + "\n")
