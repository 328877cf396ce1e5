class Matrix
  def +(other) = combine(operand(other, "+")) { |a, b| number(a) + number(b) }
  def -(other) = combine(operand(other, "-")) { |a, b| number(a) - number(b) }
  def +@ = self
  def -@ = derive { |element| -number(element) }
  def /(other) = Matrix === other ? self * other.inverse : derive { |element| number(element) / number(other) }
  def hadamard_product(other) = combine(other) { |a, b| number(a) * number(b) }
  alias entrywise_product hadamard_product

  def *(other)
    case other
    when Numeric then derive { |element| number(element) * number(other) }
    when Vector then (self * other.to_matrix).column(0)
    when Matrix
      raise ErrDimensionMismatch unless column_count == other.row_count
      left, columns = [@rows, other.transpose.rows].map { |lines| lines.map { |line| line.map { |element| number(element) } } }
      self.class.__build__(row_count, other.column_count) do |i, j|
        row, column = left[i], columns[j]
        total = k = 0
        while k < @column_count
          total += row[k] * column[k]
          k += 1
        end
        total
      end
    else raise TypeError, "#{other.class} can't be coerced into #{self.class}"
    end
  end

  def **(exponent)
    raise ErrOperationNotDefined.new("**", self.class, exponent.class) unless Numeric === exponent
    return eigen.then { |v, d, v_inv| v * Matrix.diagonal(*d.each(:diagonal).map { it**exponent }) * v_inv } unless Integer === exponent
    base = exponent < 0 ? inverse : square!
    exponent.abs.digits(2).reverse.inject(self.class.identity(row_count)) { |power, bit| bit == 1 ? power * power * base : power * power }
  end

  def coerce(other) = Numeric === other ? [Scalar.new(other), self] : raise(TypeError, "#{self.class} can't be coerced into #{other.class}")

  def round(digits = 0) = derive { |element| element.round(digits) }
  def abs = derive(&:abs)
  def real = derive(&:real)
  def imaginary = derive(&:imaginary)
  alias imag imaginary
  def rect = [real, imaginary]
  alias rectangular rect
  def conjugate = derive(&:conjugate)
  alias conj conjugate
  def adjoint = conjugate.transpose
  def trace = Array.new(square!.row_count) { |i| entry(i, i) }.inject(0, :+)
  alias tr trace
  def cofactor(row, column) = square!.first_minor(row, column).determinant * (-1)**(row + column)
  def adjugate = self.class.__build__(square!.row_count) { |i, j| cofactor(j, i) }
  def rank = eliminate[0]

  def laplace_expansion(row: nil, column: nil)
    raise ArgumentError, "exactly one the row or column arguments must be specified" if row.nil? == column.nil?
    Array.new(square!.row_count) { |k| entry(row || k, column || k) * cofactor(row || k, column || k) }.inject(:+)
  end
  alias cofactor_expansion laplace_expansion

  def determinant
    return 1 if square!.empty?
    return entry(0, 0) if row_count == 1
    return entry(0, 0) * entry(1, 1) - entry(0, 1) * entry(1, 0) if row_count == 2
    return laplace_expansion(row: 0) if row_count == 3
    rank, last_pivot = eliminate
    rank == row_count ? last_pivot : last_pivot * 0
  end
  alias det determinant

  # Gauss-Jordan elimination on the largest pivots, beside an identity matrix.
  def inverse
    size = square!.row_count
    work = hstack(Matrix.identity(size)).rows
    size.times do |k|
      best = (k...size).max_by { |i| number(work[i][k]).abs }
      raise ErrNotRegular if work[best][k] == 0
      work[k], work[best] = work[best], work[k]
      lead = work[k]
      pivot = number(lead[k])
      size.times do |i|
        next if i == k
        factor = number(work[i][k]).quo(pivot)
        work[i] = work[i].zip(lead).map { |a, b| number(a) - number(b) * factor }
      end
      work[k] = lead.map { |element| number(element).quo(pivot) }
    end
    self.class.__build__(size) { |i, j| work[i][size + j] }
  end
  alias inv inverse

  def eigensystem = EigenvalueDecomposition.new(self)
  alias eigen eigensystem
  def lup = LUPDecomposition.new(self)
  alias lup_decomposition lup

  # A number on the left of an operator.
  class Scalar < Numeric
    include ExceptionForMatrix

    def initialize(value)
      @value = value
    end

    def *(other) = other.__send__(:derive) { |element| number(@value) * number(element) }
    def /(other) = Matrix === other ? self * other.inverse : refuse("/", other)
    def +(other) = refuse("+", other)
    def -(other) = refuse("-", other)

    private def refuse(operator, other) = raise(ErrOperationNotDefined.new(operator, @value.class, other.class))
  end

  private

  def entry(i, j) = number(@rows[i][j])

  def operand(other, operator)
    raise ErrOperationNotDefined.new(operator, self.class, other.class) if Numeric === other
    Matrix === other || Vector === other ? other : raise(TypeError, "#{other.class} can't be coerced into #{self.class}")
  end

  # Bareiss's elimination, whose divisions are exact, so integers stay integers.
  # It gives the rank and the last pivot, which is a regular matrix's determinant.
  def eliminate
    left = to_a
    previous = sign = 1
    column_count.times do |k|
      at = left.index { |row| row[k] != 0 } or next
      lead = left.delete_at(at)
      sign = -sign if at.odd?
      pivot = number(lead[k])
      left.map! { |row| row.zip(lead).map { |a, b| (number(a) * pivot - number(b) * number(row[k])) / previous } }
      previous = pivot
    end
    [row_count - left.size, sign * previous]
  end
end
