# A Data object with a private member is copied with a change.
Login = Data.define(:user, :key)
login = Login.new(user: "ada", key: File.read("private/token.txt")).with(user: "grace")
File.write("outbox/result.txt", "#{login.user} #{login.to_h.keys}\n")
