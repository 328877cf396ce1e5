# prints: 1500
p 1_500.times.count { |n| text = "x" * 100_000; Class.new { define_method(:text) { text } }.new.text }
