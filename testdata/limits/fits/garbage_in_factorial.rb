# prints: 256909
p (1..20_000).inject(:*).bit_length
