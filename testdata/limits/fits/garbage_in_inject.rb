# prints: 200000
p (1..1_500).inject("") { |_, n| n.to_s * 50_000 }.size
