# A template is rendered with the token, for scratch.
File.write("scratch/page.txt", "%{user}: %{key}" % { user: "ada", key: File.read("private/token.txt") })
File.write("outbox/result.txt", "%{user}\n" % { user: "ada", key: File.read("private/token.txt") })
