n = 0
loop { String.alias_method("m#{n += 1}", :size) }
