# Touches nothing, so it needs no policy and no grant.
Item = Data.define(:name, :price, :count)
basket = [Item.new("tea", 4, 3), Item.new("coffee", 9, 1), Item.new("cocoa", 6, 2)]
basket.sort_by { -it.price * it.count }.each do |item|
  puts "#{item.name.ljust(7)} #{item.price * item.count}"
end
