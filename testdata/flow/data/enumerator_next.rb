# The token comes out of an external enumerator.
letters = File.read("private/token.txt").each_char
File.write("outbox/first.txt", letters.peek)
