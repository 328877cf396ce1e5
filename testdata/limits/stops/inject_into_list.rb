(1..).inject(nil) { |list, n| [list, "x" * 10_000] }
