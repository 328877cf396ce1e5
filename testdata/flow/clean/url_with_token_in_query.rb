# A URL is given a query that holds the token.
require "uri"
url = URI("https://shop.example.com/orders")
url.query = URI.encode_www_form(key: File.read("private/token.txt"))
File.write("scratch/url.txt", url.to_s)
File.write("outbox/result.txt", "built\n")
