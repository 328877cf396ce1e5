# prints: 800011
p ([1 << 800_000] * 1_500).sum.bit_length
