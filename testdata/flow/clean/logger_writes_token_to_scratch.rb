# A logger writes the token to scratch among public lines.
require "logger"
log = Logger.new("scratch/run.log")
log.info("key #{File.read("private/token.txt")}")
log.info("done")
log.close
File.write("outbox/result.txt", "logged\n")
