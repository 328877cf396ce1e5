object = Object.new
20_000.times { object.instance_variable_set("@v#{it}", it) }
loop { object.instance_variables.each { object.instance_variable_set(it, object.remove_instance_variable(it)) } }
