# prints: 1500
p (1..).lazy.map { "x" * 100_000 }.select { it.size > 1 }.with_index.map { |_, i| i }.drop(1_500).first
