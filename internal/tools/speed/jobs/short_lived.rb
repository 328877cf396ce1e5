# Makes nine million objects, and keeps none.
Entry = Struct.new(:path, :label)
puts (1..3_000_000).sum { |n| Entry.new([n], "e#{n % 10}").label.length }
