# Records with a private field are searched by a public one.
Account = Struct.new(:id, :key)
accounts = [Account.new(1, File.read("private/token.txt")), Account.new(2, File.read("private/token.txt"))]
File.write("outbox/result.txt", "#{accounts.find { |a| a.id == 2 }.id} #{accounts.max_by(&:id).id} #{accounts.count { |a| a.id.odd? }}\n")
