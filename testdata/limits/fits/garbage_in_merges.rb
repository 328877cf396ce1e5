# prints: 2000
p (1..2_000).map { { it => 1 } }.reduce(:merge).size
