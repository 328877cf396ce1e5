def dive(n, out) = n.zero? ? out << 1 : [1].each { dive(n - 1, out) }
kept = []
loop { kept << Enumerator.new { dive(2_000, it) }.tap(&:next) }
