# Stresses classes: a hand-written lexer, a recursive-descent parser and a tree-walking evaluator.
Token = Struct.new(:type, :text)

class Lexer
  OPERATORS = { "+" => :plus, "-" => :minus, "*" => :times, "%" => :modulo, "(" => :open, ")" => :close }.freeze

  def initialize(source)
    @source = source
    @at = 0
  end

  def tokens
    list = []
    while (char = peek)
      if char == " " then @at += 1
      elsif digit?(char) then list << Token.new(:number, take_while { |c| digit?(c) })
      elsif OPERATORS.key?(char) then list << Token.new(OPERATORS[char], advance)
      else list << Token.new(:name, take_while { |c| c >= "a" && c <= "z" })
      end
    end
    list << Token.new(:end, "")
  end

  private

  def peek = @source[@at]
  def advance = @source[(@at += 1) - 1]
  def digit?(char) = char >= "0" && char <= "9"

  def take_while
    text = +""
    text << advance while peek && yield(peek)
    text
  end
end

module Node
  Number = Data.define(:value) do
    def evaluate(_) = value
    def to_s = value.to_s
  end

  class Name
    def initialize(name) = @name = name.to_sym
    def evaluate(scope) = scope.fetch(@name) { 0 }
    def to_s = @name.to_s
  end

  class Binary
    attr_reader :left, :right

    def initialize(operator, left, right)
      @operator, @left, @right = operator, left, right
    end

    def evaluate(scope)
      a = left.evaluate(scope)
      b = right.evaluate(scope)
      case @operator
      when :plus then a + b
      when :minus then a - b
      when :times then a * b % 10_007
      else b.zero? ? a : a % b.abs
      end
    end

    def to_s = "(#{left} #{@operator} #{right})"
  end
end

class Parser
  def self.parse(source) = new(Lexer.new(source).tokens).sum

  def initialize(tokens) = @tokens = tokens
  def sum = chain(:plus, :minus) { product }

  private

  def product = chain(:times, :modulo) { atom }

  def chain(*operators)
    node = yield
    node = Node::Binary.new(@tokens.shift.type, node, yield) while operators.include?(@tokens.first.type)
    node
  end

  def atom
    token = @tokens.shift
    case token.type
    when :number then Node::Number.new(value: token.text.to_i)
    when :name then Node::Name.new(token.text)
    when :open then sum.tap { @tokens.shift }
    else raise ArgumentError, "unexpected #{token.type}"
    end
  end
end

seed = 3
roll = ->(n) { (seed = seed * 48_271 % 2_147_483_647) % n }
expression = lambda do |depth|
  next %w[width height 17 256 3][roll.(5)] if depth.zero?
  "(#{expression.(depth - 1)} #{%w[+ - * %][roll.(4)]} #{expression.(depth - 1)})"
end

total = printed = 0
500.times do
  tree = Parser.parse(expression.(6))
  printed += tree.to_s.size
  24.times { |i| total = (total + tree.evaluate({ width: i, height: total % 97 })) % 1_000_003 }
end
puts total, printed
