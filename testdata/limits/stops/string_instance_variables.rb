kept = []
loop { kept << (+"").tap { it.instance_variable_set(:@big, "x" * 100_000) } }
