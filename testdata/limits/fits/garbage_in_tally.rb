# prints: [1500]
p Enumerator.produce { "x" * 100_000 }.lazy.take(1_500).tally.values
