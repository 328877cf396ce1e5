key = "x" * 6_000_000
table = { key => 1 }
nil while table[key]
