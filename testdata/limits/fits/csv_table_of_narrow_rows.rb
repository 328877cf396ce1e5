# prints: 250000
require "csv"
table = CSV.parse("id,name,total\n" + "1234567,customer,1\n" * 250_000, headers: true)
p table.sum { it["total"].to_i }
