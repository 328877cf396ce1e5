kept = []
loop { kept << Struct.new(:a, :b, :c, :d, :e, :f) }
