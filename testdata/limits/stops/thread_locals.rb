n = 0
loop { Thread.current[:"k#{n += 1}"] = "x" * 1_000 }
