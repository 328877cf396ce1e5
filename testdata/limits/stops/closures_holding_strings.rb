def hold(text) = proc { text }
kept = []
loop { kept << hold("x" * 100_000) }
