def dive(n) = n.zero? ? Enumerator.new { it << dive(3_000) }.next : [1].each { dive(n - 1) }
dive(3_000)
