# prints: 1500
p ("a" * 1_500).gsub(/a/) { ("x" * 100_000)[0] }.size
