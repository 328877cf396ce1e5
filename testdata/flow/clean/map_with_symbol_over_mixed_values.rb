# A symbol's proc is applied to private and public strings alike.
shouted = ["a", File.read("private/token.txt"), "c"].map(&:upcase)
File.write("outbox/result.txt", "#{shouted[0]}#{shouted[2]} #{shouted.size}\n")
