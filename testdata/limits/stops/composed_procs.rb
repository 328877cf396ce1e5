step = ->(x) { x }
60.times { step >>= step }
step.call(1)
