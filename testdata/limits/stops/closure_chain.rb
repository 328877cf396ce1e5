def wrap(inner) = -> { inner }
last = nil
loop { last = wrap(last) }
