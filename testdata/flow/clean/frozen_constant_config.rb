# A frozen constant holds the frozen token beside public settings.
CONFIG = { key: File.read("private/token.txt").strip.freeze, host: "box" }.freeze
File.write("outbox/result.txt", CONFIG.fetch(:host) + "\n")
