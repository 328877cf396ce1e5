kept = []
loop { kept << ("x" * 1_000_000).match(/x/) }
