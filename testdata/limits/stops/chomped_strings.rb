kept = []
loop { kept << ("a" + " " * 1_000_000).tap(&:rstrip!) }
