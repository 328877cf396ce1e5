# The private file is read inside a block, whole.
token = File.open("private/token.txt") { |file| file.read }
File.write("scratch/key.txt", token)
File.write("outbox/result.txt", File.open("public/notes.txt", &:gets))
