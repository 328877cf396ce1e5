# A pattern over public structure binds the token without testing it.
case { kind: "login", key: File.read("private/token.txt"), user: ["ada", File.read("private/token.txt")] }
in { kind: "logout" } then note = "left"
in { kind: "login", key:, user: [name, _] } then note = "#{name} came"
end
File.write("outbox/result.txt", note + "\n")
