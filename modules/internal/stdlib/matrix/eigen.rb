class Matrix
  # matrix == v * d * v_inv. Shifted QR steps turn the matrix into a triangle, which has
  # the eigenvalues on its diagonal.
  class EigenvalueDecomposition
    include ExceptionForMatrix

    MAX_STEPS = 500
    private_constant :MAX_STEPS

    def initialize(matrix)
      raise TypeError, "Expected Matrix but got #{matrix.class}" unless Matrix === matrix
      raise ErrDimensionMismatch unless matrix.square?
      @size = matrix.row_count
      @triangle = matrix.to_a.map { |row| row.map(&:to_f) }
      @basis = Matrix.identity(@size).to_a.map { |row| row.map(&:to_f) }
      @noise = Float::EPSILON * [@triangle.flatten.sum(&:abs), Float::MIN].max
      (@size - 1).downto(1) { |last| isolate(last) }
      @pairs = Array.new(@size) { |k| pair(k, matrix.symmetric?) }
      @pairs.sort_by!.with_index { |(value, _), k| matrix.symmetric? ? [value, k] : [-value.abs.round(12), -value.imag, k] }
    end

    def eigenvalues = @pairs.map(&:first)
    def eigenvectors = @pairs.map { Vector.elements(it.last) }
    def eigenvector_matrix = Matrix.columns(@pairs.map(&:last))
    def eigenvector_matrix_inv = eigenvector_matrix.inverse
    def eigenvalue_matrix = Matrix.diagonal(*eigenvalues)
    alias v eigenvector_matrix
    alias v_inv eigenvector_matrix_inv
    alias d eigenvalue_matrix
    def to_ary = [v, d, v_inv]
    alias to_a to_ary

    private

    # Clears the row last to the left of the diagonal.
    def isolate(last)
      (1..MAX_STEPS).each do |count|
        rest = @triangle[last].first(last).sum(&:abs)
        return if rest <= @noise
        step(last, nearest_root(last) + (count % 10 == 0 ? rest : 0)) # the nudge breaks a cycle
      end
      raise ErrNotRegular, "the eigenvalues could not be found"
    end

    # Wilkinson's shift: of the last two rows' eigenvalues, the one nearer the corner.
    def nearest_root(last)
      a, b = @triangle[last - 1][last - 1, 2]
      c, d = @triangle[last][last - 1, 2]
      half = (a - d) / 2
      square = half * half + b * c
      root = square.real? && square >= 0 ? Math.sqrt(square) : Complex(square)**0.5
      [d + half + root, d + half - root].min_by { (it - d).abs }
    end

    def step(last, shift)
      (0..last).each { @triangle[it][it] -= shift }
      turns = (0..last).to_a.combination(2).filter_map { |i, j| clear(i, j) }
      (@triangle + @basis).each do |row|
        turns.each { |i, j, c, s| row[i], row[j] = row[i] * c + row[j] * s, row[j] * c.conj - row[i] * s.conj }
      end
      (0..last).each { @triangle[it][it] += shift }
    end

    # Turns rows i and j so that the entry at j, i is zero, and returns the turn.
    def clear(i, j)
      top, bottom = @triangle[i], @triangle[j]
      return if bottom[i] == 0
      length = Math.hypot(top[i].abs, bottom[i].abs)
      c, s = top[i] / length, bottom[i] / length
      @size.times { |k| top[k], bottom[k] = c.conj * top[k] + s.conj * bottom[k], c * bottom[k] - s * top[k] }
      [i, j, c, s]
    end

    # An eigenvalue and its vector, which has length 1 and ends in a positive number.
    def pair(k, symmetric)
      value, weights = @triangle[k][k], Array.new(k, 0) << 1
      (k - 1).downto(0) do |i|
        gap = value - @triangle[i][i]
        weights[i] = (i + 1..k).sum { @triangle[i][it] * weights[it] } / (gap.abs < @noise ? @noise : gap) unless symmetric
      end
      vector = @basis.map { |row| (0..k).sum { row[it] * weights[it] } }
      length = Math.sqrt(vector.sum(&:abs2))
      anchor = vector.reverse.find { it.abs > length * 1e-9 }
      vector = vector.map { it * anchor.abs / anchor / length }
      value.imag.abs <= @noise * 1e3 ? [value.real, vector.map(&:real)] : [value, vector]
    end
  end
end
