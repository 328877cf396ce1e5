nest = []
300_000.times { nest = [nest] }
loop { nest.inspect }
