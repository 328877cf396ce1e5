n = 0
loop { Object.new.instance_variable_set("@v#{n += 1}", n) }
