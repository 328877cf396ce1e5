# A private element is shifted off a queue.
queue = [File.read("private/token.txt"), "second", "third"]
queue.shift
File.write("outbox/result.txt", queue.join(",") + "\n")
