module Prism
  class Reader
    ESCAPES = { "n" => "\n", "t" => "\t", "r" => "\r", "e" => "\e", "s" => " ", "a" => "\a", "b" => "\b", "f" => "\f", "v" => "\v", "\n" => "" }.freeze
    # For each opener, the node of plain text and the node of interpolated text.
    QUOTED = {
      tstring_beg: [StringNode, InterpolatedStringNode], symbeg: [SymbolNode, InterpolatedSymbolNode],
      backtick: [XStringNode, InterpolatedXStringNode], regexp_beg: [RegularExpressionNode, InterpolatedRegularExpressionNode]
    }.freeze
    WORDS = { qwords_beg: :tstring_beg, words_beg: :tstring_beg, qsymbols_beg: :symbeg, symbols_beg: :symbeg }.freeze

    private

    def number(first, digits, text = first.equal?(digits) ? digits.text : "-#{digits.text}")
      if text.end_with?("i")
        number(first, digits, text.chop).then { make(ImaginaryNode, first, numeric: it.__change__(digits.end_offset - 1), value: Complex(0, it.value)) }
      elsif text.end_with?("r") then text.to_r.then { make(RationalNode, first, value: it, numerator: it.numerator, denominator: it.denominator) }
      elsif (value = Integer(text, exception: false)) then make(IntegerNode, first, value:)
      else make(FloatNode, first, value: Float(text))
      end
    end

    def literal(opener)
      case opener.kind
      when :CHAR then make(StringNode, opener, unescaped: unescape(opener.text[1..], '"'))
      when :heredoc_beg then heredoc(opener)
      when *WORDS.keys then words(opener)
      when :tstring_beg
        strings = [quoted(opener)]
        strings << quoted(advance) while peek.kind == :tstring_beg && @last.kind != :label_end
        strings.one? ? strings.first : make(InterpolatedStringNode, opener, parts: strings, opening_loc: nil)
      when :symbeg then opener.text == ":" ? advance.then { make(SymbolNode, opener, unescaped: it.text, value_loc: it, opening_loc: opener) } : quoted(opener)
      when *QUOTED.keys then quoted(opener)
      else lost
      end
    end

    def quoted(opener)
      list, closer = parts(opener.text), advance
      text_node(QUOTED[closer.kind == :label_end ? :symbeg : opener.kind], list, opener, closer, opening_loc: opener, closing_loc: closer)
    end

    def text_node((plain, interpolated), list, first, last, **fields)
      return make(interpolated, first, last, **fields, parts: list) unless list.size <= 1 && list.all?(StringNode)
      written = list.first&.__fields__&.[](:content_loc) || Token.new(:tstring_content, "", first.end_offset)
      make(plain, first, last, **fields, unescaped: list.first&.unescaped || "", (plain == SymbolNode ? :value_loc : :content_loc) => written)
    end

    def parts(opener)
      list = []
      loop do
        case peek.kind
        when :ignored_sp, :tstring_content
          first = peek
          advance if first.kind == :ignored_sp
          next unless peek.kind == :tstring_content
          text = advance.text
          written = Token.new(:tstring_content, @source.slice(first.start_offset, @last.end_offset - first.start_offset), first.start_offset)
          list << make(StringNode, first, unescaped: unescape(text, opener), content_loc: written, opening_loc: nil)
        when :embexpr_beg then list << advance.then { make(EmbeddedStatementsNode, it, statements:, closing_loc: advance) }
        when :embvar then list << advance.then { make(EmbeddedVariableNode, it, variable: primary(false)) }
        else return list
        end
      end
    end

    def unescape(text, opener)
      return text if opener.match?(/\A<<.?'/)
      return text.gsub("\\/", "/") if opener == "/"
      return text if opener.start_with?("%r")
      marks = Regexp.escape(opener[-1] + opener[-1].tr("([{<", ")]}>"))
      return text.gsub(/\\([\\#{marks}#{"\\s" if opener.match?(/\A%[wi]/)}])/, '\1') if opener.match?(/\A(:?'|%[qwis])/)
      text.b.gsub(/\\(?:u\{([\h ]*)\}|u(\h{4})|x(\h\h?)|([0-7]{1,3})|(?:c|C-)(.)|(.))/mn) do
        next ($1 || $2).split.map(&:hex).pack("U*").b if $1 || $2
        $3&.hex&.chr || $4&.then { (it.oct & 255).chr } || $5&.then { (it == "?" ? 127 : it.ord & 0x9f).chr } || ESCAPES.fetch($6, $6)
      end.force_encoding(text.encoding)
    end

    def words(opener)
      elements = []
      until skip_lines(:words_sep).then { peek.kind == :tstring_end }
        list = parts(opener.text)
        elements << text_node(QUOTED[WORDS[opener.kind]], list, list.first, list.last, opening_loc: nil)
      end
      make(ArrayNode, opener, elements:, opening_loc: opener, closing_loc: advance)
    end

    def heredoc(opener)
      outside = [@tokens, @at]
      @tokens, @at = opener.body, 0
      list = parts(opener.text)
      list = joined(list) unless opener.body.any? { it.kind == :ignored_sp }
      closing_loc = advance
      (@tokens, @at), @last = outside, opener
      text_node(QUOTED[opener.text.include?("`") ? :backtick : :tstring_beg], list, opener, opener, opening_loc: opener, closing_loc:, heredoc?: true)
    end

    # With no margin to take off, the lines of a heredoc are one text.
    def joined(list)
      list.chunk_while { |a, b| StringNode === a && StringNode === b }.map do |run|
        next run.first if run.one?
        written = Token.new(:tstring_content, run.map(&:content).join, run.first.start_offset)
        run.first.__change__(run.last.end_offset, unescaped: run.map(&:unescaped).join, content_loc: written)
      end
    end
  end
end
