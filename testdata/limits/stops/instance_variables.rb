object, n = Object.new, 0
loop { object.instance_variable_set("@v#{n += 1}", n) }
