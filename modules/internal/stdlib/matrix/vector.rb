class Vector
  include Enumerable
  include ExceptionForMatrix

  class ZeroVectorError < StandardError; end

  class << self
    def [](*elements) = new(elements)
    def elements(elements, _copy = true) = new(elements.to_a.dup)
    def zero(size) = size < 0 ? raise(ArgumentError, "invalid size (#{size} for 0..)") : new([0] * size)
    def independent?(*vectors) = Matrix[*vectors].rank == vectors.size

    def basis(size:, index:)
      raise ArgumentError, "invalid size (#{size} for 1..)" if size < 1
      raise ArgumentError, "invalid index (#{index} for 0...#{size})" unless index.between?(0, size - 1)
      new(Array.new(size) { |i| i == index ? 1 : 0 })
    end

    private :new
  end

  def initialize(elements)
    @elements = elements
  end

  private def initialize_copy(original)
    @elements = original.to_a
  end

  def size = @elements.size
  def [](index) = @elements[index]
  alias element []
  alias component []

  def []=(index, value)
    raise FrozenError, "can't modify frozen Vector" if frozen?
    raise IndexError, "Index #{index} outside of vector" if @elements.each_index.to_a[index].nil?
    return @elements[index] = value unless Range === index
    values = Vector === value || Matrix === value ? value.to_a.flatten(1) : @elements[index].fill(value)
    raise ErrDimensionMismatch unless values.size == @elements[index].size
    @elements[index] = values
  end

  def each(&block)
    return to_enum(:each) unless block
    @elements.each(&block)
    self
  end

  def each2(other)
    raise ErrDimensionMismatch unless size == other.size
    return to_enum(:each2, other) unless block_given?
    size.times { |i| yield @elements[i], other[i] }
    self
  end

  def collect2(other, &block) = block ? pairs(other, &block) : to_enum(:collect2, other)
  def map2(other, &block) = block ? self.class.elements(pairs(other, &block)) : to_enum(:map2, other)
  def map(&block) = block ? derive(&block) : to_enum(:map)
  alias collect map

  def map!(&block)
    return to_enum(:map!) unless block
    @elements.map!(&block)
    self
  end
  alias collect! map!

  def +(other) = Vector === other ? self.class.elements(pairs(other) { |a, b| number(a) + number(b) }) : to_matrix + matrix_operand(other, "+")
  def -(other) = Vector === other ? self.class.elements(pairs(other) { |a, b| number(a) - number(b) }) : to_matrix - matrix_operand(other, "-")
  def *(other) = Numeric === other ? derive { |element| number(element) * number(other) } : to_matrix * matrix_operand(other, "*")
  def /(other) = Numeric === other ? derive { |element| number(element) / number(other) } : raise(ErrOperationNotDefined.new("/", self.class, other.class))
  def +@ = self
  def -@ = derive { |element| -number(element) }
  def coerce(other) = [to_matrix.coerce(other)[0], self]
  def round(digits = 0) = derive { |element| element.round(digits) }
  def zero? = all?(&:zero?)
  def independent?(*others) = self.class.independent?(self, *others)

  def inner_product(other) = pairs(other) { |a, b| number(a) * number(b).conj }.inject(0, :+)
  alias dot inner_product

  def cross_product(*others)
    raise ErrOperationNotDefined.new("cross product", self.class, self.class) if size < 2
    raise ArgumentError, "wrong number of arguments (#{others.size} for #{size - 2})" unless others.size == size - 2
    raise ErrDimensionMismatch unless others.all? { |other| other.size == size }
    square = Matrix[self, *others, self]
    self.class.elements(Array.new(size) { |j| square.cofactor(size - 1, j) })
  end
  alias cross cross_product

  def magnitude = Math.sqrt(@elements.inject(0) { |total, element| total + number(element).abs2 })
  alias norm magnitude
  alias r magnitude

  def normalize = zero? ? raise(ZeroVectorError, "Zero vectors can not be normalized") : self / magnitude

  def angle_with(other)
    raise ZeroVectorError, "Can't get angle of zero vector" if zero? || other.zero?
    Math.acos((inner_product(other) / (magnitude * other.magnitude)).clamp(-1.0, 1.0))
  end

  def covector = Matrix.row_vector(self)
  def to_matrix = Matrix.column_vector(self)
  def to_a = @elements.dup
  def ==(other) = Vector === other && @elements == other.elements
  def eql?(other) = Vector === other && @elements.eql?(other.elements)
  def hash = @elements.hash
  def to_s = "Vector[#{@elements.join(", ")}]"
  def inspect = "Vector#{@elements.inspect}"

  def freeze
    @elements.freeze
    super
  end

  protected attr_reader :elements

  private

  def derive(&block) = self.class.elements(@elements.map(&block))

  def pairs(other)
    raise ErrDimensionMismatch unless size == other.size
    Array.new(size) { |i| yield @elements[i], other[i] }
  end

  def matrix_operand(other, operator)
    raise TypeError, "#{other.class} can't be coerced into #{self.class}" unless Matrix === other || Vector === other || Numeric === other
    Matrix === other ? other : raise(ErrOperationNotDefined.new(operator, self.class, other.class))
  end
end
