module REXML
  module Parsers
    # Reads a text as events, each an array that starts with its kind.
    class BaseParser
      include ExpansionLimits

      XML_NAME = /[[:alpha:]_][[:alnum:]_.:-]*/
      TAG = /<(#{XML_NAME})/
      ATTRIBUTE = /\s*(#{XML_NAME})\s*=\s*(?:"([^"]*)"|'([^']*)')/
      private_constant :XML_NAME, :TAG, :ATTRIBUTE

      # The entities that the document type has declared.
      attr_reader :entities, :expansion

      def initialize(source)
        bytes = "#{String === source ? source : source.read}".b
        wide = "UTF-16" if bytes.start_with?("\xFF\xFE".b, "\xFE\xFF".b)
        declared = wide || bytes[/\A<\?xml[^>]*encoding=["']([\w-]+)/, 1] || "UTF-8"
        @scanner = StringScanner.new(bytes.force_encoding(declared).encode("UTF-8").delete_prefix("\uFEFF"))
        @open, @prefixes, @ahead, @entities = [], [["xml"]], [], {}
        @expansion = Expansion.new
        refuse "Invalid byte sequence in UTF-8" unless @scanner.string.valid_encoding?
      end

      def position = @scanner.pos
      def has_next? = peek[0] != :end_document
      def empty? = !has_next?
      def unshift(event) = @ahead.unshift(event)
      def unnormalize(text) = @expansion.expand(text, @entities)
      def pull = peek && @ahead.shift

      def peek(depth = 0)
        read_node while @ahead.size <= depth
        @ahead[depth]
      end

      private

      def read_node
        s = @scanner
        if (text = s.scan(/[^<]+/)) then read_text(text)
        elsif s.scan(TAG) then read_element(s[1])
        elsif s.scan(%r{</([^\s>]+)\s*>}) then close_element(s[1])
        elsif s.scan(/<!--(.*?)-->/m) then @ahead << [:comment, s[1]]
        elsif s.scan(/<!\[CDATA\[(.*?)\]\]>/m) then @ahead << [:cdata, s[1]]
        elsif s.scan(/<\?xml\s(.*?)\?>/m) then read_declaration(s[1])
        elsif s.scan(/<\?([^\s?]+)(?:\s+(.*?))?\?>/m) then @ahead << [:processing_instruction, s[1], s[2]]
        elsif s.scan(/<!DOCTYPE\s+([^\[>]*(?:\[.*?\]\s*)?)>/m) then read_doctype(s[1])
        elsif s.eos? then finish
        elsif s.match?("<!--") then refuse "Unclosed comment: Missing end '-->'"
        elsif s.match?("<![CDATA[") then refuse "Malformed CDATA: Missing end ']]>'"
        elsif s.match?("</") && @open.any? then refuse "Missing end tag for '#{@open.last}'"
        else refuse "malformed XML: missing tag start"
        end
      end

      def finish
        refuse "Missing end tag for '/#{@open.join("/")}'" unless @open.empty?
        refuse "Malformed XML: No root element" unless @rooted || @scanner.string.empty?
        @ahead << [:end_document]
      end

      def read_declaration(text)
        @ahead << [:xmldecl, *text.scan(/(\w+)\s*=\s*["'](.*?)["']/).to_h.values_at("version", "encoding", "standalone")]
      end

      # Only entities with a value of their own are read, so nothing is fetched.
      def read_doctype(text)
        head, _, subset = text.partition("[")
        name, kind, first, second = head.scan(/"([^"]*)"|'([^']*)'|(\S+)/).map(&:join)
        @ahead << [:start_doctype, name, kind, first, second]
        subset.scan(/<!ENTITY\s+(#{XML_NAME})\s+(?:"([^"]*)"|'([^']*)')\s*>/o) do |entity, double, single|
          @ahead << [:entitydecl, entity, @entities[entity] ||= double || single]
        end
        @ahead << [:end_doctype]
        @doctype = text
      end

      def read_text(text)
        if @open.empty?
          place = @rooted ? "Extra content at the end" : "Content at the start"
          refuse "Malformed XML: #{place} of the document (got '#{text}')" if text.match?(/\S/)
          return if @rooted
        end
        @ahead << [:text, text]
      end

      def read_element(name)
        refuse "Malformed XML: Extra tag at the end of the document (got '<#{name}')" if @open.empty? && @rooted
        attributes, prefixes = {}, @prefixes.last
        while @scanner.scan(ATTRIBUTE)
          key = @scanner[1]
          refuse "Duplicate attribute #{key.inspect}" if attributes.key?(key)
          attributes[key] = @scanner[2] || @scanner[3]
          prefixes |= [key[6..]] if key.start_with?("xmlns:")
        end
        refuse_attribute unless @scanner.scan(%r{\s*(/)?>})
        prefix = name.rpartition(":")[0]
        raise UndefinedNamespaceException, "Undefined prefix #{prefix} found" unless prefix.empty? || prefixes.include?(prefix)
        @rooted = true
        @open << name
        @prefixes << prefixes
        @ahead << [:start_element, name, attributes]
        close_element(name) if @scanner[1]
      end

      def refuse_attribute
        refuse "Invalid attribute name: <#{@scanner.check(/\s*(\S?)/) && @scanner[1]}>" unless @scanner.scan(/\s*(#{XML_NAME})\s*(=\s*(["'])?)?/o)
        name, equals, quote = @scanner.values_at(1, 2, 3)
        refuse "Missing attribute #{!equals ? "equal: <#{name}>" : quote ? "value end quote: <#{name}>: <#{quote}>" : "value start quote: <#{name}>"}"
      end

      def close_element(name)
        refuse "Unexpected top-level end tag (got '#{name}')" if @open.empty?
        refuse "Missing end tag for '#{@open.last}' (got '#{name}')" unless name == @open.last
        @prefixes.pop
        @ahead << [:end_element, @open.pop]
      end

      def refuse(message)
        raise ParseException.new(message, @scanner.string.b[0, @scanner.pos].count("\n") + 1, @scanner.pos, @scanner.rest[0, 80])
      end
    end
  end

  class TreeReader < Parsers::BaseParser
    def read_into(document)
      open = document
      until (event = pull)[0] == :end_document
        kind, first, second, third = event
        case kind
        when :start_element
          open = Element.new(first, open)
          second.each { |name, text| open.attributes.add(Attribute.new(name, checked(text))) }
        when :end_element then open = open.parent
        when :text then Text.new(checked(first).gsub(/\r\n?/, "\n"), open.whitespace, open, true) unless open.ignore_whitespace_nodes && first.strip.empty?
        when :cdata then CData.new(first, true, open)
        when :comment then Comment.new(first, open)
        when :xmldecl then open.add(XMLDecl.new(first, second, third))
        when :processing_instruction then open.add(Instruction.new(first, second))
        when :end_doctype then open.add(DocType.new(@doctype).tap { it.declared = entities })
        end
      end
    end

    private def checked(text)
      stray = text[/<|&(?!#\d+;|#x\h+;|[\w.:-]+;)/]
      stray ? refuse("#<RuntimeError: Illegal character #{stray.inspect} in raw string #{text.inspect}>") : text
    end
  end
  private_constant :TreeReader
end
