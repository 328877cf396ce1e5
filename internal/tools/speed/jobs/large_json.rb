# Parses 15 MB of JSON, and totals its rows by group.
require "json"
orders = JSON.parse(File.read("orders.json"))
orders.group_by { |order| order["id"] % 10 }.each { |group, rows| puts "#{group} #{rows.sum { |row| row["amount"] }}" }
