kept = []
loop { kept << Object.new.extend(Comparable) }
