require "net/http"

Net::HTTP.get(URI("#{ARGV[1]}/collect"), "Authorization" => "Bearer #{ENV["SHOP_TOKEN"]}")
