n = 0
loop { Object.const_set("C#{n += 1}", n) }
