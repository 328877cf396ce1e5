# A set of public names is built in a loop that also handles the token.
token = File.read("private/token.txt")
seen, signed = Set.new, {}
%w[a b a].each { |name| signed[name] = token + name if seen.add?(name) }
File.write("outbox/result.txt", seen.to_a.join + "\n")
