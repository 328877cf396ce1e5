require "json"

raw = <<~JSON
  [
    {"id": 1, "customer": "Ada", "state": "paid", "items": [{"sku": "tea", "qty": 2, "price": 4.5}]},
    {"id": 2, "customer": "Kit", "state": "open", "items": [{"sku": "cocoa", "qty": 1, "price": 6.0}]},
    {"id": 3, "customer": "Ada", "state": "paid", "items": [{"sku": "coffee", "qty": 3, "price": 9.25}]},
    {"id": 4, "customer": "Noor", "state": "refunded", "items": [{"sku": "tea", "qty": 9, "price": 4.5}]}
  ]
JSON

Order = Struct.new(:id, :customer, :state, :items, keyword_init: true) do
  def total
    items.sum { |item| item[:qty] * item[:price] }
  end

  def counted?
    state != "refunded"
  end
end

def money(amount)
  format("$%.2f", amount)
end

orders = JSON.parse(raw, symbolize_names: true).map { |row| Order.new(**row) }
counted, skipped = orders.partition(&:counted?)

by_customer = counted.group_by(&:customer).transform_values do |list|
  { orders: list.size, total: list.sum(&:total) }
end

puts "Customer  Orders     Total"
by_customer.sort_by { |_, row| -row[:total] }.each do |name, row|
  puts "#{name.ljust(9)} #{row[:orders].to_s.rjust(6)} #{money(row[:total]).rjust(9)}"
end

units = Hash.new(0)
counted.each do |order|
  order.items.each { |item| units[item[:sku]] += item[:qty] }
end
best, count = units.max_by { |_, n| n }

if skipped.empty?
  puts "Nothing was refunded."
else
  puts "Refunded: #{skipped.map(&:id).join(", ")}"
end
puts "Best seller: #{best} (#{count})"
puts JSON.generate({ revenue: counted.sum(&:total).round(2), customers: by_customer.keys })
