require "net/http"

response = Net::HTTPResponse::CODE_TO_OBJ["429"].new("1.1", "429", "Slow down")
response.instance_variable_set(:@read, true)
response.instance_variable_set(:@body, "later")
p response, response.body, Net::HTTPResponse::CODE_CLASS_TO_OBJ["4"] === response
p %w[https://a.example/ http://a.example:8080/b].map { Net::HTTP::Get.new(URI(it)).each_header.to_a.last }, Net::HTTP::Get.new("/")["host"]
