kept = []
loop { kept << Class.new { def name = 1 } }
