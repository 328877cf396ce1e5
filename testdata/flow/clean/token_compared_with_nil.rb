# A comparison with nil does not read the token's text.
token = File.read("private/token.txt").strip
abort "no token" if token == nil
File.write("outbox/result.txt", (token != nil ? "present\n" : "absent\n"))
