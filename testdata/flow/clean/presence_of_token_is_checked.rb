# A script makes sure that it has a token, which says nothing of its text.
token = File.read("private/token.txt") or abort "no token"
raise "no token" if token.nil?
raise "not text" unless token.is_a?(String)
key = token || "default"
key&.strip
File.write("outbox/result.txt", "configured\n")
