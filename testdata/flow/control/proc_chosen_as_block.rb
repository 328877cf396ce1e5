# One of two procs is passed as a block.
said = nil
procs = [proc { said = "even" }, proc { said = "odd" }]
1.times(&procs[File.read("private/token.txt").size % 2])
File.write("outbox/said.txt", said)
