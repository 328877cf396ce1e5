def deep(n) = n.zero? ? sleep : [1].each { deep(n - 1) }
loop { Thread.new { deep(2_000) }; Thread.pass }
