def dive(n) = n.zero? ? caller_locations : dive(n - 1)
kept = []
loop { kept << dive(900) }
