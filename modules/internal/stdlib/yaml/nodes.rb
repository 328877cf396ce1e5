module Psych
  # What encode_with fills in, and init_with reads.
  class Coder
    attr_accessor :tag, :style, :implicit, :object
    attr_reader :type, :seq

    def initialize(tag)
      @tag, @type, @map, @seq, @style, @implicit = tag, :map, {}, [], Nodes::Mapping::BLOCK, false
    end

    def scalar = @scalar
    def [](key) = @map[key]
    def represent_scalar(tag, text) = (@tag, self.scalar = tag, text)
    def represent_seq(tag, list) = (@tag, self.seq = tag, list)
    def represent_map(tag, map) = (@tag, self.map = tag, map)
    def represent_object(tag, object) = (@tag, @type, @object = tag, :object, object)

    def map(tag = @tag, style = @style)
      @tag, @style = tag, style
      yield self if block_given?
      @map
    end

    def []=(key, value)
      @type, @map[key] = :map, value
    end
    alias add []=

    def scalar=(text)
      @type, @scalar = :scalar, text
    end

    def seq=(list)
      @type, @seq = :seq, list
    end

    def map=(map)
      @type, @map = :map, map
    end
  end

  # A document's syntax tree. Go sees each node as an array of its kind, style,
  # tag, anchor, line, column, and then its text or its children, and where it ends.
  module Nodes
    class Node
      include Enumerable

      attr_accessor :tag, :anchor, :style, :start_line, :start_column, :end_line, :end_column
      attr_reader :children

      def self.from(parts)
        kind, style, tag, anchor, line, column, content, *ending = parts
        node = case kind
               when :scalar then Scalar.new(content, anchor, tag, style == Scalar::PLAIN && !tag, style != Scalar::PLAIN && !tag, style)
               when :alias then Alias.new(content)
               else (kind == :mapping ? Mapping : Sequence).new(anchor, tag, !tag, style).tap { it.children.concat(content.map { |child| from(child) }) }
               end
        node.placed(line, column, *ending)
      end

      def placed(*places) = tap { @start_line, @start_column, @end_line, @end_column = places }

      def alias? = Alias === self
      def document? = Document === self
      def mapping? = Mapping === self
      def scalar? = Scalar === self
      def sequence? = Sequence === self
      def stream? = Stream === self

      def each(&block)
        return to_enum(:each) unless block
        children&.each { it.each(&block) }
        yield self
      end

      def to_ruby(symbolize_names: false, freeze: false, strict_integer: false) = Psych.__load_tree__(parts, symbolize_names:, freeze:, strict_integer:)
      alias transform to_ruby
      def yaml(_io = nil, _options = nil) = raise("expected STREAM-START: write the Stream that Psych.parse_stream returns")
      def to_yaml(...) = yaml(...)
      def parts = [mapping? ? :mapping : :sequence, style, (tag unless implicit), anchor, nil, nil, children.map(&:parts)]
    end

    class Scalar < Node
      ANY, PLAIN, SINGLE_QUOTED, DOUBLE_QUOTED, LITERAL, FOLDED = 0, 1, 2, 3, 4, 5
      attr_accessor :value, :plain, :quoted

      def initialize(value, anchor = nil, tag = nil, plain = true, quoted = false, style = ANY)
        @value, @anchor, @tag, @plain, @quoted, @style = value, anchor, tag, plain, quoted, style
      end

      def parts = [:scalar, style <= PLAIN && quoted && !plain ? SINGLE_QUOTED : style, tag, anchor, nil, nil, value]
    end

    class Alias < Node
      def initialize(anchor)
        @anchor = anchor
      end

      def parts = [:alias, 0, nil, nil, nil, nil, anchor]
    end

    class Collection < Node
      ANY, BLOCK, FLOW = 0, 1, 2
      attr_accessor :implicit

      def initialize(anchor = nil, tag = nil, implicit = true, style = BLOCK)
        @children, @anchor, @tag, @implicit, @style = [], anchor, tag, implicit, style
      end
    end

    class Mapping < Collection; end
    class Sequence < Collection; end

    class Document < Node
      attr_accessor :version, :tag_directives, :implicit, :implicit_end

      def initialize(version = [], tag_directives = [], implicit = false)
        @children, @version, @tag_directives, @implicit, @implicit_end = [], version, tag_directives, implicit, true
      end

      def root = children.first
      def parts = root.parts
    end

    class Stream < Node
      def self.read(source, filename)
        text = String === source ? source : source.read
        marked = text.b.match?(/\A(?:\xEF\xBB\xBF)?(?:\s*[#%].*\n)*\s*---/n)
        documents = Psych.__parse__(text, filename).map.with_index { |(root, *places), n| Document.new([], [], n == 0 && !marked).placed(*places).tap { it.children << Node.from(root) } }
        block_given? ? documents.each { yield it } : new.placed(0, 0, text.lines.size, 0).tap { it.children.concat(documents) }
      end

      def initialize = @children = []
      def to_ruby(**options) = children.map { it.to_ruby(**options) }
      alias transform to_ruby

      def yaml(io = nil, options = {})
        text = Psych.__emit__(children.map(&:parts), children.first&.implicit, options)
        io ? io.tap { it.write(text) } : text
      end
    end
  end
end
