def try
  p yield
rescue StandardError, NotImplementedError => e
  puts "#{e.class}: #{e.message}"
end

require "matrix"
a, b, v = Matrix[[1, 2], [3, 4]], Matrix[[0, 2, 1, 5], [3, 0, 4, 1], [1, 1, 0, 2], [7, 2, 2, 0]], Vector[1, 2]
p a + a, a - a, a * a, a * v, 2 * a, a / 2, a / a, 1 / a, a**5, a**-1, a**0, -a, a.t, a.det, b.det, b.minor(0..2, 1..3).det, b.inverse, b.rank, a.trace, a.adjugate
p Matrix[[1.5, 2], [3, 4.25]].inverse, Matrix[[1, 2, 3], [2, 4, 6]].rank, b.minor(1, 2, 0, 9), b.first_minor(1, 1), b.cofactor(1, 2), Matrix.build(4) { |i, j| i + j }.det
p a.row(1), a.column(-1), a.row(5), a[9, 0], a.each(:upper).to_a, a.map(:diagonal) { 0 }, a.each_with_index.to_a, a.index(3), a.index(&:even?), a.sum, a.row_vectors
p a.hstack(a), a.vstack(a), a.combine(a) { |x, y| x * y }, a.rotate_entries, a.rotate_entries(:counter_clockwise), Matrix.columns([[1, 2]]), Matrix.empty(2, 0).t, Matrix.I(2), Matrix.diagonal(1, 2), Matrix.zero(1, 2)
p %i[square? symmetric? diagonal? orthogonal? permutation? singular? upper_triangular? zero? normal?].map { [a.send(_1), Matrix.I(2).send(_1)] }
c = a.dup
c[0, 0] = 9
c[1, 0..1] = Vector[7, 8]
puts a, c, v
p v + v, v - v, v * 2, 2 * v, v / 2.0, v.dot(v), v.norm, v.normalize, v.angle_with(Vector[2, -1]), Vector[1, 2, 3].cross(Vector[4, 5, 7]), v.cross, v * v.covector, v.map { _1 + 1 }, Vector.basis(size: 2, index: 1), v.independent?(v), { v => 1 }[Vector[1, 2]]
try { a * b }
try { a + 1 }
try { 1 + a }
try { v * v }
try { v + Vector[1] }
try { Matrix[[1], [1, 2]] }
try { Matrix[[1, 2], [2, 4]].inverse }
try { Vector[0].normalize }
try { a.each(:x) {} }

lup = Matrix[[1, 2, 3], [4, 5, 6], [7, 8, 10]].lup
p lup.to_a, lup.pivots, lup.det, lup.solve([1, 2, 3]), lup.solve(Matrix.identity(3)), Matrix[[1, 2], [2, 4]].lup.singular?
p Matrix[[1, 2, 3], [4, 5, 6]].lup.to_a

tidy = ->(number) { number.rect.map { it.round(8) + 0.0 } }
[Matrix[[2, 1], [1, 3]], Matrix[[4, 1, 2], [1, 3, 0], [2, 0, 5]], Matrix.identity(3), Matrix[[0.9, 0.5, 0.1], [0.1, 0.3, 0.4], [0, 0.2, 0.5]],
 Matrix[[0, 0, 1], [1, 0, 0], [0, 1, 0]], Matrix[[1, 3, 5], [1/3r, 1, 2], [1/5r, 1/2r, 1]], Matrix[[7]]].each do |matrix|
  v, d, v_inv = found = matrix.eigen
  p found.eigenvalues.map(&tidy).sort
  p (v * d * v_inv - matrix).all? { it.abs < 1e-9 } if found.eigenvalues.all?(&:real?)
end
p Matrix[[2, 1], [1, 3]].eigensystem.eigenvectors.map { it.round(6) }
p (Matrix[[2, 1], [1, 2]]**0.5).round(6)
