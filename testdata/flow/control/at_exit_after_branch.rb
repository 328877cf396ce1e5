# A block at exit writes what a branch decided.
word = "short"
at_exit { File.write("outbox/word.txt", word) }
word = "long" if File.read("private/token.txt").size > 14
