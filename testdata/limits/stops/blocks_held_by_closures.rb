def hold = -> { yield }
def make(text) = hold { text }
kept = []
loop { kept << make("x" * 100_000) }
