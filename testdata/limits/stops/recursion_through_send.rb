names = [:send] * 1_000_000
loop { 1.send(*names, :itself) }
