a, b = "x" * 6_000_000, "x" * 6_000_000
nil while a == b
