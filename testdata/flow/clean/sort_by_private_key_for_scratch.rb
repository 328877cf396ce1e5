# A block gives private sort keys, and only the sorted copy depends on them.
token = File.read("private/token.txt")
words = %w[a e z]
File.write("scratch/order.txt", words.sort_by { |word| token.count(word) }.join + words.max_by { |word| token.count(word) })
File.write("outbox/result.txt", words.join + "\n")
