n = 0
loop { Object.define_method("m#{n += 1}") { n } }
