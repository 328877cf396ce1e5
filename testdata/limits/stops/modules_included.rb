host = Class.new
loop { host.include(Module.new) }
