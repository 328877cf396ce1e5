(1..).group_by { "x" * 10_000 + it.to_s }
