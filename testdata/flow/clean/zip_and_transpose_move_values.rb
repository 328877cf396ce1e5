# Columns are turned round with a private one among them.
pairs = %w[user key].zip(["ada", File.read("private/token.txt")])
names, values = pairs.transpose
File.write("outbox/result.txt", "#{names.join(",")} #{values.first} #{pairs.to_h["user"]}\n")
