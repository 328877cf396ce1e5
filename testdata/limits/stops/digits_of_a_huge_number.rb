number = 1 << 60_000_000
loop { number.to_s }
