# Public values are dug out of a nested structure that holds the token.
config = { db: { user: "app", password: File.read("private/token.txt") }, hosts: [{ name: "box", key: File.read("private/token.txt") }] }
File.write("outbox/result.txt", "#{config.dig(:db, :user)} #{config.dig(:hosts, 0, :name)} #{config.fetch(:db).key?(:password)}\n")
