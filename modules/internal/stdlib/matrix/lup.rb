class Matrix
  # Doolittle's elimination on the largest pivots: l * u == p * matrix.
  class LUPDecomposition
    include ExceptionForMatrix

    attr_reader :pivots

    def initialize(matrix)
      raise TypeError, "Expected Matrix but got #{matrix.class}" unless Matrix === matrix
      @rows, @width, @sign = matrix.to_a, matrix.column_count, 1
      @pivots = @rows.each_index.to_a
      order.times { |k| eliminate(k) }
    end

    def l = Matrix.__build__(@rows.size, order) { |i, j| i > j ? entry(i, j) : i == j ? 1 : 0 }
    def u = Matrix.__build__(order, @width) { |i, j| i <= j ? entry(i, j) : 0 }
    def p = Matrix.__build__(@rows.size) { |i, j| @pivots[i] == j ? 1 : 0 }
    def to_ary = [l, u, p]
    alias to_a to_ary
    def singular? = (0...order).any? { |k| entry(k, k) == 0 }

    def det
      raise ErrDimensionMismatch unless @rows.size == @width
      (0...@width).inject(@sign) { |product, k| product * entry(k, k) }
    end
    alias determinant det

    def solve(known)
      raise ErrNotRegular, "Matrix is singular." if singular?
      return Vector.elements(substitute(known.to_a)) unless Matrix === known
      Matrix.columns(known.column_vectors.map { |column| substitute(column.to_a) })
    end

    private

    def order = [@rows.size, @width].min
    def entry(i, j) = number(@rows[i][j])

    def eliminate(k)
      best = (k...@rows.size).max_by { |i| entry(i, k).abs }
      if best != k
        [@rows, @pivots].each { |list| list[k], list[best] = list[best], list[k] }
        @sign = -@sign
      end
      return if entry(k, k) == 0
      (k + 1...@rows.size).each do |i|
        @rows[i][k] = entry(i, k).quo(entry(k, k))
        (k + 1...@width).each { |j| @rows[i][j] = entry(i, j) - entry(i, k) * entry(k, j) }
      end
    end

    def substitute(known)
      raise ErrDimensionMismatch unless known.size == @rows.size
      x = @pivots.map { |i| number(known[i]) }
      @width.times { |k| (k + 1...@width).each { |i| x[i] -= x[k] * entry(i, k) } }
      (@width - 1).downto(0) do |k|
        x[k] = x[k].quo(entry(k, k))
        k.times { |i| x[i] -= x[k] * entry(i, k) }
      end
      x
    end
  end
end
