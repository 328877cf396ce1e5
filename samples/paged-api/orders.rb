require "csv"
require "json"
require "net/http"

shop = ARGV[0]
token = ENV["SHOP_TOKEN"] or abort "SHOP_TOKEN is not set"

orders = []
page = 1
begin
  while page
    response = Net::HTTP.get_response(URI("#{shop}/orders?page=#{page}"), "Authorization" => "Bearer #{token}")
    response.value
    body = JSON.parse(response.body)
    orders.concat(body["orders"])
    puts "page #{page}: #{orders.size} orders so far"
    page = body["next_page"]
  end
rescue Net::ProtocolError, SystemCallError, JSON::ParserError => e
  warn "stopped at page #{page}: #{e.message}"
end

CSV.open("orders.csv", "w") do |csv|
  csv << %w[id total]
  orders.each { |order| csv << order.values_at("id", "total") }
end
puts "saved orders.csv"
