class Matrix
  include Enumerable
  include ExceptionForMatrix

  class << self
    def [](*rows) = self.rows(rows)
    def columns(columns) = rows(columns).transpose
    def row_vector(row) = rows([row])
    def column_vector(column) = row_vector(column).transpose
    def diagonal(*values) = __build__(values.size) { |i, j| i == j ? values[i] : 0 }
    def scalar(size, value) = diagonal(*Array.new(size, value))
    def identity(size) = scalar(size, 1)
    alias unit identity
    alias I identity
    def zero(row_count, column_count = row_count) = __build__(row_count, column_count) { 0 }
    def vstack(first, *others) = first.vstack(*others)
    def hstack(first, *others) = first.hstack(*others)
    def combine(first, *others, &block) = first.combine(*others, &block)

    def rows(rows, _copy = true)
      rows = rows.to_a.map do |row|
        raise TypeError, "can't convert #{row.class} into an Array" unless Vector === row || row.respond_to?(:to_ary)
        row.to_a.dup
      end
      odd = rows.find { |row| row.size != rows[0].size }
      raise ErrDimensionMismatch, "row size differs (#{odd.size} should be #{rows[0].size})" if odd
      new(rows)
    end

    def build(row_count, column_count = row_count, &block)
      raise ArgumentError if row_count < 0 || column_count < 0
      block ? __build__(row_count, column_count, &block) : to_enum(:build, row_count, column_count)
    end

    # The library's own methods use this and derive, not build and map, so that
    # the risk walker does not take each of their results for an enumerator too.
    def __build__(row_count, column_count = row_count)
      new(Array.new(row_count) { |i| Array.new(column_count) { |j| yield i, j } }, column_count)
    end

    def empty(row_count = 0, column_count = 0)
      raise ArgumentError, "One size must be 0" if row_count != 0 && column_count != 0
      raise ArgumentError, "Negative size" if row_count < 0 || column_count < 0
      zero(row_count, column_count)
    end

    private :new
  end

  attr_reader :column_count

  def initialize(rows, column_count = rows.empty? ? 0 : rows[0].size)
    @rows, @column_count = rows, column_count
  end

  def row_count = @rows.size
  alias row_size row_count
  alias column_size column_count

  def [](i, j) = @rows[i]&.at(j)
  alias element []
  alias component []

  def []=(i, j, value)
    raise FrozenError, "can't modify frozen Matrix" if frozen?
    down, across = indices(i, row_count, "row"), indices(j, column_count, "column")
    values = (Range === i || Range === j) && (Matrix === value || Vector === value) ? value.to_a.flatten(1) : [value] * (down.size * across.size)
    raise ErrDimensionMismatch unless values.size == down.size * across.size
    down.product(across).zip(values) { |(row, column), element| @rows[row][column] = element }
  end

  def row(i, &block) = line(@rows[i], &block)
  def column(j, &block) = line(j.between?(-column_count, column_count - 1) ? @rows.map { |row| row[j] } : nil, &block)
  def row_vectors = Array.new(row_count) { |i| row(i) }
  def column_vectors = Array.new(column_count) { |j| column(j) }
  def to_a = @rows.map(&:dup)
  def to_matrix = self

  def each(which = :all)
    return to_enum(:each, which) unless block_given?
    each_with_index(which) { |element, _, _| yield element }
  end

  def each_with_index(which = :all)
    return to_enum(:each_with_index, which) unless block_given?
    sides = SIDES[which] or raise ArgumentError, "expected #{which.inspect} to be one of :all, :diagonal, :off_diagonal, :lower, :strict_lower, :strict_upper or :upper"
    row_count.times { |i| column_count.times { |j| yield @rows[i][j], i, j if sides.include?(j <=> i) } }
    self
  end

  # The sides of the diagonal that each selector covers, as column <=> row.
  SIDES = { all: [-1, 0, 1], diagonal: [0], off_diagonal: [-1, 1], lower: [-1, 0], strict_lower: [-1], strict_upper: [1], upper: [0, 1] }.freeze
  private_constant :SIDES

  def index(*args)
    which = args.size == 2 || SIDES.key?(args.last) ? args.pop : :all
    return to_enum(:index, which) if args.empty? && !block_given?
    each_with_index(which) { |element, i, j| return [i, j] if args.empty? ? yield(element) : element == args[0] }
    nil
  end
  alias find_index index

  def map(which = :all, &block) = block ? dup.map!(which, &block) : to_enum(:map, which)
  alias collect map

  def map!(which = :all)
    return to_enum(:map!, which) unless block_given?
    raise FrozenError, "can't modify frozen Matrix" if frozen?
    each_with_index(which) { |element, i, j| @rows[i][j] = yield(element) }
  end
  alias collect! map!

  def minor(*args)
    raise ArgumentError, args.inspect unless args.size == 2 || args.size == 4
    down, across = args.each_slice(args.size / 2).to_a
    kept = @rows[*down]
    columns = (0...column_count).to_a[*across]
    self.class.__build__(kept.size, columns.size) { |i, j| kept[i][columns[j]] } if kept && columns
  end

  def first_minor(row, column)
    raise RuntimeError, "first_minor of empty matrix is not defined" if empty?
    raise ArgumentError, "invalid row (#{row.inspect} for 0..#{row_count - 1})" unless row.between?(0, row_count - 1)
    raise ArgumentError, "invalid column (#{column.inspect} for 0..#{column_count - 1})" unless column.between?(0, column_count - 1)
    self.class.__build__(row_count - 1, column_count - 1) { |i, j| @rows[i < row ? i : i + 1][j < column ? j : j + 1] }
  end

  def vstack(*others)
    odd = others.find { |other| other.column_count != column_count }
    raise ErrDimensionMismatch, "The given matrices must have #{column_count} columns, but one has #{odd.column_count}" if odd
    self.class.send(:new, [self, *others].flat_map(&:to_a), column_count)
  end

  def hstack(*others)
    odd = others.find { |other| other.row_count != row_count }
    raise ErrDimensionMismatch, "The given matrices must have #{row_count} rows, but one has #{odd.row_count}" if odd
    transpose.vstack(*others.map(&:transpose)).transpose
  end

  def combine(*others)
    others = others.map(&:to_matrix)
    raise ErrDimensionMismatch unless others.all? { |other| other.row_count == row_count && other.column_count == column_count }
    self.class.__build__(row_count, column_count) { |i, j| yield [@rows[i][j], *others.map { |other| other[i, j] }] }
  end

  def transpose = self.class.__build__(column_count, row_count) { |i, j| @rows[j][i] }
  alias t transpose

  def rotate_entries(rotation = :clockwise)
    case rotation
    when :clockwise then self.class.__build__(column_count, row_count) { |i, j| @rows[-1 - j][i] }
    when :half_turn then rotate_entries.rotate_entries
    when :counter_clockwise then rotate_entries(:half_turn).rotate_entries
    else raise ArgumentError, "expected #{rotation.inspect} to be one of :clockwise, :counter_clockwise or :half_turn"
    end
  end

  def empty? = row_count == 0 || column_count == 0
  def square? = row_count == column_count
  def zero? = all?(&:zero?)
  def real? = all?(&:real?)
  def diagonal? = square!.each(:off_diagonal).all?(&:zero?)
  def lower_triangular? = each(:strict_upper).all?(&:zero?)
  def upper_triangular? = each(:strict_lower).all?(&:zero?)
  def symmetric? = square! == transpose
  def antisymmetric? = square! == -transpose
  alias skew_symmetric? antisymmetric?
  def hermitian? = square! == adjoint
  def normal? = square! * adjoint == adjoint * self
  def orthogonal? = square! * transpose == Matrix.identity(row_count)
  def unitary? = square! * adjoint == Matrix.identity(row_count)
  def permutation? = orthogonal? && all? { |element| element == 0 || element == 1 }
  def singular? = determinant == 0
  def regular? = !singular?

  def ==(other) = Matrix === other && column_count == other.column_count && @rows == other.rows
  def eql?(other) = Matrix === other && column_count == other.column_count && @rows.eql?(other.rows)
  def hash = @rows.hash

  def freeze
    @rows.each(&:freeze).freeze
    super
  end

  def inspect = empty? ? "#{self.class}.empty(#{row_count}, #{column_count})" : "#{self.class}#{@rows.inspect}"
  def to_s = empty? ? inspect : "#{self.class}[#{@rows.map { |row| "[#{row.join(", ")}]" }.join(", ")}]"

  protected attr_reader :rows

  private

  def initialize_copy(original)
    @rows = original.to_a
  end

  def derive = self.class.__build__(row_count, column_count) { |i, j| yield @rows[i][j] }
  def square! = square? ? self : raise(ErrDimensionMismatch)

  def line(elements, &block)
    return elements && Vector.elements(elements) unless block
    elements&.each(&block)
    self
  end

  def indices(index, count, name)
    found = Array((0...count).to_a[index])
    found.empty? ? raise(IndexError, "#{name} #{index} outside of matrix") : found
  end
end
