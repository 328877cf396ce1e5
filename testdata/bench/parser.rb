# Lexes, parses, type-checks and pretty-prints generated programs in a small language.

class Generator
  def initialize(seed)
    @state = seed
  end

  def below(limit)
    @state = (@state * 1_664_525 + 1_013_904_223) % 4_294_967_296
    (@state >> 10) % limit
  end

  def pick(items) = items[below(items.size)]
end

class ParseError < StandardError
  attr_reader :line

  def initialize(message, line:)
    super("line #{line}: #{message}")
    @line = line
  end
end

Token = Struct.new(:kind, :text, :line)

class Lexer
  include Enumerable

  KEYWORDS = Set.new(%w[fn let if else while return true false]).freeze
  PAIRS = Set.new(%w[== <= && || ->]).freeze

  def initialize(source)
    @source = source
  end

  def each
    @position = 0
    line = 1
    while (char = @source[@position])
      case char
      when " " then take(1)
      when "\n" then line += take(1).size
      when "#" then take_matching(/[^\n]/)
      when /\d/ then yield Token.new(:number, take_matching(/\d/), line)
      when /[a-z]/
        word = take_matching(/\w/)
        yield Token.new(KEYWORDS.include?(word) ? word.to_sym : :name, word, line)
      when '"' then yield Token.new(:string, take(1) + take_matching(/[^"]/) + take(1), line)
      else
        text = take(PAIRS.include?(@source[@position, 2]) ? 2 : 1)
        yield Token.new(text.to_sym, text, line)
      end
    end
    yield Token.new(:eof, "", line)
  end

  private

  def take(length) = @source[@position, length].tap { @position += length }

  def take_matching(pattern)
    length = 0
    length += 1 while pattern.match?(@source[@position + length])
    take(length)
  end
end

module Node
  include Enumerable

  def self.define(kind, *fields)
    Data.define(*fields) do
      include Node
      define_method(:accept) { |visitor| visitor.send(kind, self) }
    end
  end

  def children = deconstruct.flatten.grep(Node)

  def each(&block)
    yield self
    children.each { |child| child.each(&block) }
  end
end

Literal = Node.define(:visit_literal, :type, :text)
Variable = Node.define(:visit_variable, :name)
Binary = Node.define(:visit_binary, :operator, :left, :right)
Call = Node.define(:visit_call, :name, :arguments)
Let = Node.define(:visit_let, :name, :value)
Assign = Node.define(:visit_assign, :name, :value)
Return = Node.define(:visit_return, :value)
If = Node.define(:visit_if, :condition, :consequent, :alternative)
While = Node.define(:visit_while, :condition, :body)
Block = Node.define(:visit_block, :statements)
Function = Node.define(:visit_function, :name, :parameters, :result, :body)
Parameter = Data.define(:name, :type)

PRECEDENCE = { "||": 1, "&&": 2, "==": 3, "<": 4, "<=": 4, "+": 5, "-": 5, "*": 6, "/": 6 }.freeze

class Parser
  attr_reader :errors

  def initialize(tokens)
    @tokens = tokens.to_a
    @errors = []
  end

  def parse
    functions = []
    until at?(:eof)
      begin
        functions << function
      rescue ParseError => error
        errors << error
        advance until at?(:fn) || at?(:eof)
      end
    end
    functions
  end

  private

  def current = @tokens.first
  def advance = @tokens.shift
  def at?(kind) = current.kind == kind
  def skip(kind) = (advance if at?(kind))
  def expect(kind) = skip(kind) || unexpected(kind)
  def name = expect(:name).text
  def type_after(marker) = expect(marker) && name.to_sym
  def unexpected(wanted) = raise(ParseError.new("expected #{wanted}, found #{current.text}", line: current.line))

  def list
    expect(:"(")
    items = []
    until skip(:")")
      expect(:",") unless items.empty?
      items << yield
    end
    items
  end

  def function
    expect(:fn)
    Function.new(name:, parameters: list { Parameter.new(name, type_after(:":")) }, result: type_after(:"->"), body: block)
  end

  def block
    expect(:"{")
    statements = []
    statements << statement until skip(:"}")
    Block.new(statements)
  end

  def statement
    if skip(:if) then If.new(expression, block, skip(:else) && block)
    elsif skip(:while) then While.new(expression, block)
    elsif skip(:return) then Return.new(expression).tap { expect(:";") }
    else assignment(skip(:let) ? Let : Assign)
    end
  end

  def assignment(node_class)
    target = name
    expect(:"=")
    node_class.new(target, expression).tap { expect(:";") }
  end

  def expression(minimum = 1)
    left = primary
    while (level = PRECEDENCE[current.kind]) && level >= minimum
      left = Binary.new(advance.kind, left, expression(level + 1))
    end
    left
  end

  def primary
    case current.kind
    when :number then Literal.new(:int, advance.text)
    when :string then Literal.new(:text, advance.text)
    when :true, :false then Literal.new(:bool, advance.text)
    when :"(" then advance && expression.tap { expect(:")") }
    when :name
      word = name
      at?(:"(") ? Call.new(word, list { expression }) : Variable.new(word)
    else unexpected("an expression")
    end
  end
end

class Scope
  def initialize(parent = nil)
    @parent = parent
    @types = {}
  end

  def declare(name, type) = @types[name] = type
  def lookup(name) = @types.fetch(name) { @parent&.lookup(name) }
end

class Visitor
  def visit(node) = node.accept(self)
  def visit_all(nodes) = nodes.map { visit(it) }
end

class Checker < Visitor
  attr_reader :problems

  def initialize(functions)
    super()
    @functions = functions.to_h { [it.name, it] }
    @problems = []
  end

  private

  def visit_literal(node) = node.type
  def visit_variable(node) = @scope.lookup(node.name) || report(:undefined)
  def visit_let(node) = @scope.declare(node.name, visit(node.value))
  def visit_assign(node) = demand(visit_variable(node), node.value, :assignment)
  def visit_return(node) = demand(@result, node.value, :return)
  def visit_block(node) = nested { visit_all(node.statements) }
  def visit_if(node) = guarded(node.condition, node.consequent, node.alternative)
  def visit_while(node) = guarded(node.condition, node.body)

  def visit_function(node)
    @result = node.result
    nested do
      node.parameters.each { @scope.declare(it.name, it.type) }
      visit(node.body)
    end
  end

  def visit_binary(node)
    case [node.operator, visit(node.left), visit(node.right)]
    in [_, :unknown, _] | [_, _, :unknown] then :unknown
    in [:+ | :- | :* | :/, :int, :int] then :int
    in [:+, :text, :text] then :text
    in [:< | :<=, :int, :int] | [:"&&" | :"||", :bool, :bool] then :bool
    in [:==, left, right] if left == right then :bool
    else report(:operands)
    end
  end

  def visit_call(node)
    callee = @functions[node.name] or return report(:no_function)
    return report(:arity) unless callee.parameters.size == node.arguments.size

    callee.parameters.zip(node.arguments) { |parameter, argument| demand(parameter.type, argument, :argument) }
    callee.result
  end

  def guarded(condition, *blocks)
    demand(:bool, condition, :condition)
    visit_all(blocks.compact)
  end

  def demand(type, node, problem)
    actual = visit(node)
    report(problem) unless actual == type || [actual, type].include?(:unknown)
  end

  def report(problem)
    problems << problem
    :unknown
  end

  def nested
    outer = @scope
    @scope = Scope.new(outer)
    yield
  ensure
    @scope = outer
  end
end

class Printer < Visitor
  def render(functions) = visit_all(functions).join("\n\n")

  private

  def visit_literal(node) = node.text
  def visit_variable(node) = node.name
  def visit_call(node) = "#{node.name}(#{visit_all(node.arguments).join(", ")})"
  def visit_assign(node) = "#{node.name} = #{visit(node.value)};"
  def visit_let(node) = "let #{visit_assign(node)}"
  def visit_return(node) = "return #{visit(node.value)};"
  def visit_while(node) = "while #{visit(node.condition)} #{visit(node.body)}"
  def visit_block(node) = "{\n#{visit_all(node.statements).join("\n").gsub(/^/, "  ")}\n}"

  def visit_if(node)
    "if #{visit(node.condition)} #{visit_all([node.consequent, node.alternative].compact).join(" else ")}"
  end

  def visit_binary(node)
    level = PRECEDENCE.fetch(node.operator)
    "#{operand(node.left, level)} #{node.operator} #{operand(node.right, level + 1)}"
  end

  def visit_function(node)
    parameters = node.parameters.map { "#{it.name}: #{it.type}" }.join(", ")
    "fn #{node.name}(#{parameters}) -> #{node.result} #{visit(node.body)}"
  end

  def operand(node, minimum)
    case node
    in Binary[operator:] if PRECEDENCE[operator] < minimum then "(#{visit(node)})"
    else visit(node)
    end
  end
end

class Author
  TYPES = %i[int bool text].freeze
  NAMES = { int: %w[count total], bool: %w[ready], text: %w[label] }.freeze
  LITERALS = { int: %w[0 1 7 42 365 1024], bool: %w[true false], text: ['"north"', '"a b"', '""'] }.freeze
  FORMS = { int: %w[+ - * /].product([:int]), text: [["+", :text]],
            bool: [["&&", :bool], ["||", :bool], ["<", :int], ["<=", :int], ["==", :text]] }.freeze

  def initialize(random)
    @random = random
  end

  def source = TYPES.product([0, 1, 2]).map { |type, index| function(type, index) }.join("\n")

  private

  def function(type, index)
    "# variant #{index}\nfn #{type}_#{index}(count:int, ready:bool, label:text)->#{type}" \
      "{let total=0; #{statements(2)} return #{expression(type, 2)};}"
  end

  def statements(depth) = Array.new(1 + @random.below(4)) { statement(depth) }.join("\n")

  def statement(depth)
    type = @random.pick(TYPES)
    case @random.below(depth.zero? ? 3 : 6)
    when 0 then "let #{@random.pick(NAMES[type])}=#{expression(type, 3)};"
    when 1, 2 then "#{@random.pick(NAMES[type])}=#{expression(type, 2)}#{";" unless @random.below(90).zero?}"
    when 3 then "while #{expression(:bool, 2)}{#{statements(depth - 1)}}"
    when 4 then "if #{expression(:bool, 2)}{#{statements(depth - 1)}}"
    else "if #{expression(:bool, 1)}{#{statements(depth - 1)}}else{#{statements(depth - 1)}}"
    end
  end

  def expression(type, depth)
    return @random.pick(%w[missing 3 true]) if @random.below(60).zero?

    case @random.below(depth.zero? ? 3 : 9)
    when 0 then @random.pick(LITERALS[type])
    when 1, 2 then @random.pick(NAMES[type])
    when 3 then "#{type}_#{@random.below(3)}(#{TYPES.map { expression(it, depth - 1) }.join(",")})"
    else
      operator, operands = @random.pick(FORMS[type])
      "(#{expression(operands, depth - 1)}#{operator}#{expression(operands, depth - 1)})"
    end
  end
end

UNITS = 19

author = Author.new(Generator.new(31))
nodes = Hash.new(0)
problems = Hash.new(0)
digest = Array.new(UNITS) { author.source }.reduce(0) do |sum, source|
  parser = Parser.new(Lexer.new(source))
  functions = parser.parse
  Checker.new(functions).tap { it.visit_all(functions) }.problems.tally(problems)
  problems[:syntax] += parser.errors.size
  functions.flat_map { it.map(&:class) }.tally(nodes)
  text = Printer.new.render(functions)
  raise "printing changed the program" unless Parser.new(Lexer.new(text)).parse == functions

  text.each_line.reduce(sum + parser.errors.sum(&:line)) { |value, line| (value * 131 + line.sum) % 1_000_000_007 }
end
puts "nodes: #{nodes.map { |kind, count| "#{kind}=#{count}" }.sort.join(" ")}"
puts "problems: #{problems.sort.map { it.join("=") }.join(" ")}"
puts "printed digest: #{digest}"
