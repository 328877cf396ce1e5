module Prism
  VERSION = "1.8.1"

  class Source
    attr_reader :source

    def initialize(source, first_line)
      @source, @first_line, @starts = source, first_line, [0]
      source.each_line { @starts << @starts.last + it.bytesize if it.end_with?("\n") }
    end

    def lines = source.lines
    def offset(line, column) = @starts[line - 1] + column
    def line(offset) = row(offset) + @first_line
    def column(offset) = offset - @starts[row(offset)]
    def slice(offset, length) = source.byteslice(offset, length)
    private def row(offset) = (@starts.bsearch_index { it > offset } || @starts.size) - 1
  end

  # The questions about a stretch of source, for whatever has its two offsets.
  module Placed
    def start_line = @source.line(start_offset)
    def end_line = @source.line(end_offset)
    def start_column = @source.column(start_offset)
    def end_column = @source.column(end_offset)
    def slice = @source.slice(start_offset, end_offset - start_offset)
    def slice_lines = @source.lines[start_line - @source.line(0)..end_line - @source.line(0)].join
  end
  private_constant :Placed

  class Location
    include Placed
    attr_reader :start_offset, :length

    def initialize(source, start_offset, length)
      @source, @start_offset, @length = source, start_offset, length
    end

    def end_offset = start_offset + length
    def start_character_column = @source.slice(start_offset - start_column, start_column).size
    def start_line_slice = @source.slice(start_offset - start_column, start_column)
    def ==(other) = Location === other && start_offset == other.start_offset && length == other.length
    def deconstruct_keys(_keys) = { start_offset:, end_offset: }
    def inspect = "#<Prism::Location @start_offset=#{start_offset} @length=#{length} start_line=#{start_line}>"
  end

  class Node
    include Placed
    attr_reader :start_offset, :end_offset

    class << self
      attr_reader :type, :children

      def __describe__(name, children)
        @type = name.to_s.gsub(/(?<=.)(?=[A-Z])/, "_").downcase.to_sym
        @children = children.split.map { [it.delete_prefix("*").to_sym, it.start_with?("*")] }
      end
    end

    # A field whose name ends in _loc holds a token.
    def initialize(source, start_offset, end_offset, fields)
      @source, @start_offset, @end_offset = source, start_offset, end_offset
      @fields = self.class.children.to_h { |name, many| [name, many ? [] : nil] }.merge(fields)
    end

    def type = self.class.type
    def location = Location.new(@source, start_offset, end_offset - start_offset)
    def child_nodes = self.class.children.flat_map { |name, many| many ? @fields[name] : [@fields[name]] }
    alias deconstruct child_nodes
    def compact_child_nodes = child_nodes.compact
    def each_child_node(&) = compact_child_nodes.each(&)
    def deconstruct_keys(_keys) = @fields.keys.to_h { [it, method_missing(it)] }.merge(location:)
    def accept(visitor) = visitor.public_send(:"visit_#{type}", self)
    def inspect = "@ #{self.class.name[7..]} (location: (#{start_line},#{start_column})-(#{end_line},#{end_column}))"
    def __change__(end_offset, **fields) = self.class.new(@source, start_offset, end_offset, @fields.merge(fields))
    def __fields__ = @fields

    def breadth_first_search
      queue = [self]
      queue.each { yield(it) ? (return it) : queue.concat(it.compact_child_nodes) }
      nil
    end

    private

    def respond_to_missing?(name, _private = false) = @fields.key?(name) || @fields.key?(:"#{name}_loc")

    def method_missing(name, *)
      return @fields.fetch(:"#{name}_loc") { return super }&.text unless @fields.key?(name)
      value = @fields[name]
      value && name.end_with?("_loc") ? Location.new(@source, value.start_offset, value.text.bytesize) : value
    end
  end

  # Each kind of node, with its children in order. A star marks a list of them.
  {
    AliasGlobalVariableNode: "new_name old_name", AliasMethodNode: "new_name old_name", AlternationPatternNode: "left right",
    AndNode: "left right", ArgumentsNode: "*arguments", ArrayNode: "*elements", ArrayPatternNode: "constant *requireds rest *posts",
    AssocNode: "key value", AssocSplatNode: "value", BackReferenceReadNode: "", BeginNode: "statements rescue_clause else_clause ensure_clause",
    BlockArgumentNode: "expression", BlockLocalVariableNode: "", BlockNode: "parameters body", BlockParameterNode: "",
    BlockParametersNode: "parameters *locals", BreakNode: "arguments", CallAndWriteNode: "receiver value", CallNode: "receiver arguments block",
    CallOperatorWriteNode: "receiver value", CallOrWriteNode: "receiver value", CallTargetNode: "receiver", CapturePatternNode: "value target",
    CaseMatchNode: "predicate *conditions else_clause", CaseNode: "predicate *conditions else_clause",
    ClassNode: "constant_path superclass body", ClassVariableAndWriteNode: "value", ClassVariableOperatorWriteNode: "value",
    ClassVariableOrWriteNode: "value", ClassVariableReadNode: "", ClassVariableTargetNode: "", ClassVariableWriteNode: "value",
    ConstantAndWriteNode: "value", ConstantOperatorWriteNode: "value", ConstantOrWriteNode: "value", ConstantPathAndWriteNode: "target value",
    ConstantPathNode: "parent", ConstantPathOperatorWriteNode: "target value", ConstantPathOrWriteNode: "target value",
    ConstantPathTargetNode: "parent", ConstantPathWriteNode: "target value", ConstantReadNode: "", ConstantTargetNode: "",
    ConstantWriteNode: "value", DefNode: "receiver parameters body", DefinedNode: "value", ElseNode: "statements",
    EmbeddedStatementsNode: "statements", EmbeddedVariableNode: "variable", EnsureNode: "statements", FalseNode: "",
    FindPatternNode: "constant left *requireds right", FlipFlopNode: "left right", FloatNode: "", ForNode: "index collection statements",
    ForwardingArgumentsNode: "", ForwardingParameterNode: "", ForwardingSuperNode: "block", GlobalVariableAndWriteNode: "value",
    GlobalVariableOperatorWriteNode: "value", GlobalVariableOrWriteNode: "value", GlobalVariableReadNode: "", GlobalVariableTargetNode: "",
    GlobalVariableWriteNode: "value", HashNode: "*elements", HashPatternNode: "constant *elements rest",
    IfNode: "predicate statements subsequent", ImaginaryNode: "numeric", ImplicitNode: "value", ImplicitRestNode: "",
    InNode: "pattern statements", IndexAndWriteNode: "receiver arguments block value", IndexOperatorWriteNode: "receiver arguments block value",
    IndexOrWriteNode: "receiver arguments block value", IndexTargetNode: "receiver arguments block", InstanceVariableAndWriteNode: "value",
    InstanceVariableOperatorWriteNode: "value", InstanceVariableOrWriteNode: "value", InstanceVariableReadNode: "",
    InstanceVariableTargetNode: "", InstanceVariableWriteNode: "value", IntegerNode: "", InterpolatedRegularExpressionNode: "*parts",
    InterpolatedStringNode: "*parts", InterpolatedSymbolNode: "*parts", InterpolatedXStringNode: "*parts", ItLocalVariableReadNode: "",
    ItParametersNode: "", KeywordHashNode: "*elements", KeywordRestParameterNode: "", LambdaNode: "parameters body",
    LocalVariableAndWriteNode: "value", LocalVariableOperatorWriteNode: "value", LocalVariableOrWriteNode: "value", LocalVariableReadNode: "",
    LocalVariableTargetNode: "", LocalVariableWriteNode: "value", MatchPredicateNode: "value pattern", MatchRequiredNode: "value pattern",
    MatchWriteNode: "call *targets", ModuleNode: "constant_path body", MultiTargetNode: "*lefts rest *rights",
    MultiWriteNode: "*lefts rest *rights value", NextNode: "arguments", NilNode: "", NoKeywordsParameterNode: "", NumberedParametersNode: "",
    NumberedReferenceReadNode: "", OptionalKeywordParameterNode: "value", OptionalParameterNode: "value", OrNode: "left right",
    ParametersNode: "*requireds *optionals rest *posts *keywords keyword_rest block", ParenthesesNode: "body",
    PinnedExpressionNode: "expression", PinnedVariableNode: "variable", PostExecutionNode: "statements", PreExecutionNode: "statements",
    ProgramNode: "statements", RangeNode: "left right", RationalNode: "", RedoNode: "", RegularExpressionNode: "",
    RequiredKeywordParameterNode: "", RequiredParameterNode: "", RescueModifierNode: "expression rescue_expression",
    RescueNode: "*exceptions reference statements subsequent", RestParameterNode: "", RetryNode: "", ReturnNode: "arguments", SelfNode: "",
    SingletonClassNode: "expression body", SourceEncodingNode: "", SourceFileNode: "", SourceLineNode: "", SplatNode: "expression",
    StatementsNode: "*body", StringNode: "", SuperNode: "arguments block", SymbolNode: "", TrueNode: "", UndefNode: "*names",
    UnlessNode: "predicate statements else_clause", UntilNode: "predicate statements", WhenNode: "*conditions statements",
    WhileNode: "predicate statements", XStringNode: "", YieldNode: "arguments"
  }.each { |name, children| const_set(name, Class.new(Node)).__describe__(name, children) }

  class CallNode
    def safe_navigation? = @fields[:call_operator_loc]&.text == "&."
    def variable_call? = !!@fields[:variable_call]
    def attribute_write? = !!@fields[:equal_loc]
  end

  class ConstantReadNode
    def full_name = name.to_s
    def full_name_parts = [name]
  end

  class ConstantPathNode
    def full_name = full_name_parts.join("::")
    def full_name_parts = [*(parent ? parent.full_name_parts : :""), name]
  end

  class Comment
    attr_reader :location

    def initialize(location)
      @location = location
    end

    def slice = location.slice
  end

  class InlineComment < Comment
    def trailing? = !location.start_line_slice.strip.empty?
  end

  class EmbDocComment < Comment
    def trailing? = false
  end

  ParseError = Struct.new(:message, :location) do
    def level = :syntax
  end

  class ParseResult
    attr_reader :source, :comments, :errors

    def initialize(source, tree, comments, errors)
      @source, @tree, @comments, @errors = source, tree, comments, errors
    end

    def value = @tree || raise(NotImplementedError, "the tree of invalid source is not available here: test success? first")
    def success? = errors.empty?
    def failure? = !success?
    def deconstruct_keys(_keys) = { value: @tree, comments:, errors: }
  end

  class << self
    def parse(text, line: 1, filepath: nil)
      source = Source.new(text, line)
      tokens = Tokens.new(source)
      begin
        Ripper.__check__(text)
      rescue SyntaxError => e
        at, message = e.message.match(/\A-:(\d+): syntax error found: (.*)/m).captures
        place = Location.new(source, source.offset([at.to_i, text.count("\n") + 1].min, 0), 0)
        return ParseResult.new(source, nil, tokens.comments, [ParseError.new(message, place)])
      end
      ParseResult.new(source, Reader.new(source, tokens.list, filepath).program, tokens.comments, [])
    end

    def parse_file(path, **options) = parse(File.read(path), **options, filepath: "#{path}")
    def parse_comments(text, **) = parse(text, **).comments
    def parse_success?(text, **) = parse(text, **).success?
    def parse_failure?(text, **) = parse(text, **).failure?
    def parse_file_success?(path) = parse(File.read(path)).success?
  end
end
