# A request is built with the token in a header.
require "net/http"
request = Net::HTTP::Get.new("/status")
request["Authorization"] = "Bearer #{File.read("private/token.txt")}"
request.basic_auth("ada", File.read("private/token.txt"))
File.write("outbox/result.txt", "built\n")
