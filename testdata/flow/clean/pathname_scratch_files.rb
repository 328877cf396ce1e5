# Two scratch files are written through Pathname, one with the token.
require "pathname"
Pathname("scratch/key.txt").write(File.read("private/token.txt"))
Pathname("scratch/public.txt").write("public\n")
File.write("outbox/result.txt", Pathname("scratch/public.txt").read + Dir.children("scratch").sort.inspect + "\n")
