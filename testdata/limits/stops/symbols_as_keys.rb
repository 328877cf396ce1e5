table = {}
loop { table[:"k#{table.size}"] = true }
