# A template is filled twice with the token, for scratch.
token = File.read("private/token.txt")
File.write("scratch/filled.txt", "{a} and {b}".gsub(/\{\w\}/) { token })
File.write("outbox/result.txt", "{a}".gsub(/\{(\w)\}/) { $1.upcase } + "\n")
