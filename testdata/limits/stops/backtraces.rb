def dive(n) = n.zero? ? raise("bottom") : dive(n - 1)
kept = []
loop { dive(900) rescue kept << $!.backtrace }
