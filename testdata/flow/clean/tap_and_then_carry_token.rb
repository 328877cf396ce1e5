# The token passes through tap and then.
header = File.read("private/token.txt").strip.then { |key| "Bearer #{key}" }.tap { |text| File.write("scratch/header.txt", text) }
File.write("outbox/result.txt", "stored\n")
