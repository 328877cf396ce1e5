(1..).lazy.map { "x" * 1_000 + it.to_s }.uniq.each {}
