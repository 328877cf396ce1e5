def splatting(*values, **keywords) = yield(*values, **keywords)
def naming(value) = yield(value, k: 2)

splatting([1, 2]) { |a, b| p [a, b] }
splatting([1, 2]) { |a, b, k: 1| p [a, b, k] }
splatting([1, 2]) { |a, *b, **k| p [a, b, k] }
splatting([1, 2], k: 3) { |a, b, k: 1| p [a, b, k] }
naming([1, 2]) { |a, b, k:| p [a, b, k] }
naming([1, 2]) { |a, b| p [a, b] }
[[1, 2]].each { |a, b, k: 1| p [a, b, k] }
