kept = []
loop { kept << ->(a, b) { a }.curry["x" * 100_000] }
