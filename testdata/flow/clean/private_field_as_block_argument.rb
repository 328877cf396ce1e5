# Private fields go through blocks that only wrap them.
require "json"
account = JSON.parse(File.read("private/account.json"))
cells = %w[owner balance].map { |name| [name, account[name]] }.map { |name, value| ["#{name}:", value.to_s] }
File.write("outbox/result.txt", cells.map(&:first).join + "\n")
