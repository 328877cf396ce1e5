kept = []
loop { kept << ("x" * 1_000_000).tap { it.slice!(1..) } }
