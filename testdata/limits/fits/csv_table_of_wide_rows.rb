# prints: 20000
require "csv"
table = CSV.parse((1..100).to_a.join(",") + "\n" + ((["1.5"] * 100).join(",") + "\n") * 20_000, headers: true)
p table["50"].count("1.5")
