parent = Object
loop { parent = Class.new(parent) }
