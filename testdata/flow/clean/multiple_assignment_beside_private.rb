# A list with a private element is taken apart.
name, key, *rest = ["ada", File.read("private/token.txt"), 1, 2]
name, key = key, name
File.write("outbox/result.txt", "#{key} #{rest}\n")
