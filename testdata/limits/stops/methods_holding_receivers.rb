kept = []
loop { kept << ("x" * 100_000).method(:size).to_proc }
