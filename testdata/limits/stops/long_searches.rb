text = "x" * 6_000_000
many = [text] * 100_000
loop { many.include?("x" * 5_999_999 + "y") }
