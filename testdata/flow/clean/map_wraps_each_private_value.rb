# A block wraps each of several values, one of them private.
wrapped = ["a", File.read("private/token.txt"), "c"].map { |value| "<#{value}>" }
File.write("outbox/result.txt", wrapped.first + wrapped.last + "\n")
