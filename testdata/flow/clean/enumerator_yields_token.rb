# An external enumerator hands over a private and then a public value.
source = Enumerator.new { |out| out << File.read("private/token.txt") << "public" }
source.next
File.write("outbox/result.txt", source.next + "\n")
