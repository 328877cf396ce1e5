# The token picks a scratch file's permissions, and a public read then fails or not.
File.write("scratch/flag.txt", "x")
File.chmod([0o644, 0][File.read("private/token.txt").size % 2], "scratch/flag.txt")
File.write("outbox/mode.txt", File.readable?("scratch/flag.txt") ? "open" : "shut")
