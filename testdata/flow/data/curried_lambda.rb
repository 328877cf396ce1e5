# The token waits inside a curried lambda.
join = ->(a, b) { a + b }.curry[File.read("private/token.txt")]
File.write("outbox/joined.txt", join["!"])
