module Psych
  class Handler
    def start_stream(_encoding) = nil
    def start_document(_version, _directives, _implicit) = nil
    def start_mapping(_anchor, _tag, _implicit, _style) = nil
    def start_sequence(_anchor, _tag, _implicit, _style) = nil
    def scalar(_value, _anchor, _tag, _plain, _quoted, _style) = nil
    def alias(_anchor) = nil
    def end_sequence = nil
    def end_mapping = nil
    def end_document(_implicit) = nil
    def end_stream = nil
    def event_location(_start_line, _start_column, _end_line, _end_column) = nil
  end

  # Reads the whole text, and then tells a handler of each node.
  class Parser
    UTF8 = 1
    attr_accessor :handler

    def initialize(handler = Handler.new)
      @handler = handler
    end

    def parse(source, filename = nil)
      documents = Psych.parse_stream(source, filename:).children
      handler.start_stream(UTF8)
      documents.each do |document|
        handler.start_document(document.version, document.tag_directives, document.implicit)
        tell(document.root)
        handler.end_document(document.implicit_end)
      end
      handler.end_stream
      self
    end

    private def tell(node)
      bracket = node.children && node.style == Nodes::Mapping::FLOW ? 1 : 0
      ending = node.children ? [node.start_line, node.start_column + bracket] : [node.end_line, node.end_column]
      handler.event_location(node.start_line, node.start_column, *ending)
      return handler.alias(node.anchor) if node.alias?
      return handler.scalar(node.value, node.anchor, node.tag, node.plain, node.quoted, node.style) if node.scalar?
      properties = [node.anchor, node.tag, node.implicit, node.style]
      node.mapping? ? handler.start_mapping(*properties) : handler.start_sequence(*properties)
      node.children.each { tell(it) }
      handler.event_location(node.end_line, node.end_column - bracket, node.end_line, node.end_column)
      node.mapping? ? handler.end_mapping : handler.end_sequence
    end
  end

  module Visitors
    # Turns values into nodes, which a script can restyle before it writes them.
    class YAMLTree
      def self.create(options = {}) = new(options)
      attr_reader :tree

      def initialize(options)
        @options, @tree = options, Nodes::Stream.new
      end

      def push(value) = tap { tree.children << Psych.parse(Psych.dump(value, @options)) }
      alias << push
    end
  end
end
