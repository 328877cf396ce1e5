# Only where a match ended is written.
File.read("private/token.txt").match(/\d+$/)
File.write("outbox/end.txt", Regexp.last_match.end(0).to_s)
