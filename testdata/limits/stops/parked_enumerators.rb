kept = []
loop { kept << (1..).each.tap(&:next) }
