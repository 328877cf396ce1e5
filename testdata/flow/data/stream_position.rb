# The position of a public stream is moved by the token's length.
notes = File.open("public/notes.txt")
notes.seek(File.read("private/token.txt").size)
File.write("outbox/rest.txt", notes.read)
