module REXML
  class TreeReader
    NAME = /[[:alpha:]_][[:alnum:]_.:-]*/
    TAG = /<(#{NAME})/
    ATTRIBUTE = /\s+(#{NAME})\s*=\s*(?:"([^"]*)"|'([^']*)')/

    def initialize(source)
      declared = source.b[/\A<\?xml[^>]*encoding=["']([\w-]+)/, 1]
      @scanner = StringScanner.new(source.dup.force_encoding(declared || "UTF-8").encode("UTF-8").delete_prefix("\uFEFF"))
    end

    def read_into(document)
      @open = document
      refuse "Invalid byte sequence in UTF-8" unless @scanner.string.valid_encoding?
      read_node until @scanner.eos?
      refuse "Missing end tag for '#{@open.expanded_name}'" unless @open.equal?(document)
      refuse "Malformed XML: No root element" unless document.root
    end

    private

    def read_node
      s = @scanner
      if (text = s.scan(/[^<]+/)) then read_text(text)
      elsif s.scan(TAG) then read_element(s[1])
      elsif s.scan(%r{</([^\s>]+)\s*>}) then close_element(s[1])
      elsif s.scan(/<!--(.*?)-->/m) then Comment.new(s[1], @open)
      elsif s.scan(/<!\[CDATA\[(.*?)\]\]>/m) then CData.new(s[1], true, @open)
      elsif s.scan(/<\?xml\s(.*?)\?>/m) then read_declaration(s[1])
      elsif s.scan(/<\?([^\s?]+)(?:\s+(.*?))?\?>/m) then @open.add(Instruction.new(s[1], s[2]))
      elsif s.scan(/<!DOCTYPE\s+([^\[>]*(?:\[.*?\]\s*)?)>/m) then @open.add(DocType.new(s[1]))
      else refuse "malformed XML: missing tag start"
      end
    end

    def read_declaration(text)
      @open.add(XMLDecl.new(*text.scan(/(\w+)\s*=\s*["'](.*?)["']/).to_h.values_at("version", "encoding", "standalone")))
    end

    def read_text(text)
      if @open.is_a?(Document)
        place = @open.root ? "Extra content at the end" : "Content at the start"
        refuse "Malformed XML: #{place} of the document (got '#{text}')" if text.match?(/\S/)
        return if @open.root
      end
      Text.new(checked(text).gsub(/\r\n?/, "\n"), true, @open, true)
    end

    def read_element(name)
      refuse "Malformed XML: Extra tag at the end of the document (got '<#{name}')" if @open.is_a?(Document) && @open.root
      element = Element.new(name, @open)
      seen = {}
      while @scanner.scan(ATTRIBUTE)
        key = @scanner[1]
        refuse "Duplicate attribute #{key.inspect}" if seen[key]
        seen[key] = element.attributes.add(Attribute.new(key, checked(@scanner[2] || @scanner[3])))
      end
      refuse "Malformed attribute in <#{name}>" unless @scanner.scan(%r{\s*(/)?>})
      refuse "Undefined prefix #{element.prefix} found" unless element.prefix.empty? || element.namespace
      @open = element unless @scanner[1]
    end

    def close_element(name)
      refuse "Unexpected top-level end tag (got '#{name}')" if @open.is_a?(Document)
      refuse "Missing end tag for '#{@open.expanded_name}' (got '#{name}')" unless name == @open.expanded_name
      @open = @open.parent
    end

    def checked(text)
      stray = text[/<|&(?!#\d+;|#x\h+;|[\w.:-]+;)/]
      stray ? refuse("Illegal character #{stray.inspect} in raw string #{text.inspect}") : text
    end

    def refuse(message)
      raise ParseException.new(message, @scanner.string.b[0, @scanner.pos].count("\n") + 1, @scanner.pos)
    end
  end
  private_constant :TreeReader
end
