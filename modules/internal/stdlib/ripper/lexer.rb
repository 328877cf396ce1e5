class Ripper
  # Cuts source into Ripper's tokens, which between them hold every byte of it.
  class Lexer
    KEYWORDS = %w[
      __ENCODING__ __FILE__ __LINE__ BEGIN END alias and begin break case class def defined? do else elsif end ensure false for if in
      module next nil not or redo rescue retry return self super then true undef unless until when while yield
    ].to_set.freeze
    # What may follow a keyword, where that is not an operand.
    AFTER = {
      end: %w[__ENCODING__ __FILE__ __LINE__ BEGIN END end false nil redo retry self true], argument: %w[defined? not super yield],
      middle: %w[break next rescue return], name: %w[alias def undef], class: %w[class]
    }.flat_map { |state, words| words.map { [it, state] } }.to_h.freeze
    NAME = /[a-zA-Z_\P{ASCII}][\w\P{ASCII}]*/
    VARIABLE = /@@?#{NAME}|\$(?:#{NAME}|-\w|\d+|[~*$?!@\/\\;,.=:<>"&`'+])/
    OPERATOR = %r{\*\*=?|<=>|===?|=[~>]|![=~]|<<=?|>>=?|&&=?|\|\|=?|&\.|::|\.\.\.?|[-+*/%&|^<>]=?|[=!~?:]}
    OPERATOR_NAME = %r{\[\]=?|\*\*|<=>|===?|=~|![=~@]?|<<|>>|[<>]=?|[-+~]@?|[*/%&|^]}
    NUMBER = /0(?:x\h(?:_?\h)*|b[01](?:_?[01])*|[od]\d(?:_?\d)*)r?i?|\d(?:_?\d)*(\.\d(?:_?\d)*)?(e[-+]?\d(?:_?\d)*)?(?:(?:ri|r|i)(?!\w))?/i
    PERCENT = { "w" => :qwords_beg, "W" => :words_beg, "i" => :qsymbols_beg, "I" => :symbols_beg, "r" => :regexp_beg, "s" => :symbeg, "x" => :backtick }.freeze
    MARKS = { "(" => :lparen, "[" => :lbracket, "{" => :lbrace, ")" => :rparen, "]" => :rbracket, "}" => :rbrace, "," => :comma, ";" => :semicolon }.freeze

    def initialize(source, line)
      @scanner, @line, @column = StringScanner.new(source), line, 0
      @tokens, @heredocs, @locals, @lambdas, @depth, @choices, @state = [], [], Set.new, [], 0, [], :begin
    end

    def tokens
      step until @scanner.eos?
      @tokens
    end

    private

    def emit(kind, text, state = @state)
      @tokens << [[@line, @column], :"on_#{kind}", text]
      breaks = text.b.count("\n")
      @line, @column = @line + breaks, breaks == 0 ? @column + text.bytesize : text.bytesize - text.b.rindex("\n") - 1
      @state, @spaced = state, kind == :sp
    end

    def take(kind, pattern, state = @state) = @scanner.scan(pattern)&.tap { emit(kind, it, state) }
    def starting? = %i[begin middle label class].include?(@state)
    def naming? = %i[name dot].include?(@state)

    # After a method's name, a mark with a space before it and none after starts an argument.
    def operand?(width = 1) = starting? || @state == :argument && @spaced && !@scanner.match?(/.{#{width}}[\s=]/)

    def step
      return if @column == 0 && (document || data)
      take(:sp, /(?:[ \t\f\v]|\r(?!\n))+|\\\r?\n/) || line_end || variable || word || number || literal || mark || emit(:op, @scanner.getch)
    end

    def document
      take(:embdoc_beg, /=begin(?=\s).*\n?/) or return
      take(:embdoc, /.*\n?/) until @scanner.eos? || take(:embdoc_end, /=end(?!\S).*\n?/)
      true
    end

    def data = take(:__end__, /__END__(?:\r?\n|\z)/) && @scanner.terminate

    def line_end
      continued = @scanner.match?(/.*\n(?:[ \t]*#.*\n)*[ \t]*(?:&?\.(?!\.)|&&|\|\||(?:and|or)\b)/) if @scanner.match?(/[#\r\n]/)
      ignored = continued || %i[begin class name dot].include?(@state) || @state == :label && !(@defining && @depth == @defining)
      take(:comment, /#.*\n?/) || take(ignored ? :ignored_nl : :nl, /\r?\n/) or return
      @state, @defining, @declaring = :begin, nil, nil unless ignored
      @heredocs.shift(@heredocs.size).each { heredoc(*it) }
      true
    end

    def variable
      text = @scanner.scan(VARIABLE) or return
      kind = text.start_with?("@@") ? :cvar : text.start_with?("@") ? :ivar : text.match?(/\A\$[1-9&`'+]/) ? :backref : :gvar
      emit(kind, text, :end) || true
    end

    def word
      text = @scanner.scan(/#{NAME}(?:[?!](?!=(?![~>=]))|(?=))/o) or return
      text += @scanner.scan(/=(?![~>]|=(?!>))/).to_s if @state == :name && !text.end_with?("?", "!")
      if !naming? && @choices.last != @depth && @scanner.scan(/:(?!:)/)
        @locals << text if @declaring
        emit(:label, "#{text}:", :label)
      elsif KEYWORDS.include?(text) && @state != :dot then keyword(text)
      else identifier(text)
      end
      true
    end

    def keyword(text)
      return emit(:kw, text, named) if @state == :name
      @lambdas.pop if text == "do" && @lambdas.last == @depth
      @aliasing = text == "alias"
      @defining = @depth if text == "def"
      emit(:kw, text, AFTER.fetch(text, :begin))
    end

    # The state after the name in a def, an alias or a symbol.
    def named
      return :end if @tokens.last[1] == :on_symbeg && !@aliasing
      @declaring, again, @aliasing = @defining, @aliasing, false
      again ? :name : :end
    end

    def identifier(text)
      kind = text.match?(/\A[[:upper:]].*(?<![?!=])\z/) ? :const : :ident
      return emit(kind, text, named) if @state == :name
      @locals << text if @state != :dot && kind == :ident && (@declaring || @scanner.match?(%r{(?:\s*,\s*\*?\w+)*\s*(?:[-+*/|&]|\|\||&&)?=(?![=~>])}))
      local = @state != :dot && (@locals.include?(text) || text.match?(/\A(_\d|it)\z/))
      emit(kind, text, local ? :end : :argument)
    end

    def number
      text = @scanner.scan(operand? ? /\+?#{NUMBER}/o : NUMBER) or return
      fraction = @scanner[1] || @scanner[2] || !text.match?(/\A.?0x/i) && text.match?(/[.e]/i)
      emit(text.end_with?("i") ? :imaginary : text.end_with?("r") ? :rational : fraction ? :float : :int, text, :end) || true
    end

    def literal
      if naming? && take(:op, OPERATOR_NAME) then @state = @state == :dot ? :argument : named
      elsif naming? && take(:backtick, /`/, :end) then true
      elsif (quote = take(:tstring_beg, /["']/)) then string(quote, quote == '"', @choices.last != @depth)
      elsif take(:backtick, /`/) then string("`", true)
      elsif (opener = take(:symbeg, /:["']/)) then string(opener[1], opener[1] == '"')
      elsif @state != :end && take(:CHAR, /\?(?:\\(?:u\h{4}|x\h\h?|[0-7]{1,3}|[CM]-.|.)|[^\s\\](?!\w)|[^\s\w\\])/, :end) then true
      elsif operand?(2) && @state != :class && @scanner.scan(/<<([-~]?)(?:(["'`])(.*?)\2|(\w+))/)
        @heredocs << [@scanner[3] || @scanner[4], @scanner[1], @scanner[2] != "'"]
        emit(:heredoc_beg, @scanner[0], :end) || true
      elsif !operand? then nil
      elsif take(:regexp_beg, %r{/}) then string("/", true, regexp: true)
      elsif @scanner.scan(/%([qQwWiIrsx]?)([^\w\s])/)
        kind, opener = @scanner[1], @scanner[2]
        emit(PERCENT.fetch(kind, :tstring_beg), @scanner[0])
        string(opener, !%w[q w i s].include?(kind), regexp: kind == "r", words: %w[w W i I].include?(kind))
      end
    end

    def mark
      if take(:tlambda, /->/, :end) then @declaring = (@lambdas << @depth).last
      elsif @scanner.match?(/\.(?!\.)/) then take(:period, /\./, @defining == @depth ? :name : :dot)
      elsif (text = @scanner.scan(/[\[\](){},;]/)) then bracket(text)
      elsif @scanner.match?(/:(?![:\s#])/) && (@state != :end || @spaced && @choices.last != @depth) then take(:symbeg, /:/, :name)
      elsif (text = @state == :begin && @scanner.scan(/\|/) || @scanner.scan(OPERATOR)) then operator(text)
      end
    end

    def bracket(text)
      kind = MARKS[text]
      kind = :tlambeg if text == "{" && @lambdas.last == @depth && @lambdas.pop
      @depth += "([{".include?(text) ? 1 : ")]}".include?(text) ? -1 : 0
      ends_head = text == ")" && @defining == @depth
      @declaring = @defining = nil if kind == :tlambeg || text == ";" || text == ")" && @declaring == @depth
      emit(kind, text, ")]}".include?(text) && !ends_head ? :end : :begin) || true
    end

    def operator(text)
      @choices << @depth if text == "?"
      @choices.pop if text == ":"
      @declaring = @declaring ? nil : (@depth if starting?) if text == "|"
      @declaring = @defining = nil if text == "=" && @defining == @depth
      emit(:op, text, text == "&." || text == "::" && !starting? ? :dot : :begin) || true
    end

    def string(opener, interpolates, may_label = false, regexp: false, words: false)
      closer, nesting, text = opener.tr("([{<", ")]}>"), 0, +""
      flush = -> { emit(:tstring_content, text.slice!(0..)) unless text.empty? }
      until @scanner.eos? || nesting == 0 && @scanner.peek(1) == closer
        if interpolates && embedded? then flush.call.then { embedded }
        elsif words && @scanner.match?(/\s/) then flush.call.then { take(:words_sep, /[^\S\n]*\n|\s+/) }
        else
          text << piece = @scanner.scan(/\\.|\w+|./m)
          nesting += piece == closer ? -1 : piece == opener ? 1 : 0
        end
      end
      flush.call
      return true if may_label && take(:label_end, /.:(?!:)/, :label)
      regexp ? take(:regexp_end, /.[a-z]*/, :end) : take(:tstring_end, /./, :end)
      true
    end

    def embedded? = @scanner.match?(/#(?:\{|#{VARIABLE})/o)

    def embedded
      return take(:embvar, /#/).then { variable } unless take(:embexpr_beg, /#\{/, :begin)
      inside = @depth += 1
      step until @scanner.eos? || @depth == inside && take(:embexpr_end, /\}/)
      @depth -= 1
    end

    def heredoc(name, style, interpolates)
      state, first, text = @state, @tokens.size, +""
      flush = -> { emit(:tstring_content, text.slice!(0..)) unless text.empty? }
      ending = /#{"[ \\t]*" unless style.empty?}#{Regexp.escape(name)}(?:\r?\n|\z)/
      until @scanner.eos? || @scanner.beginning_of_line? && @scanner.match?(ending)
        next flush.call.then { embedded } if interpolates && embedded?
        text << @scanner.scan(interpolates ? /\\.|[^\\#\n]+|./m : /.*\n?/)
        flush.call if style == "~" && text.end_with?("\n")
      end
      flush.call
      dedent(first) if style == "~"
      take(:heredoc_end, ending, state)
    end

    # Makes the margin of each line a token of its own.
    def dedent(first)
      body = @tokens.slice!(first..)
      starts = body.select { |(_, column), kind| column == 0 && %i[on_tstring_content on_embexpr_beg on_embvar].include?(kind) }
      margin = starts.filter_map { |_, _, text| text[/\A[ \t]*/].size unless text.match?(/\A\s*\n\z/) }.min || 0
      body.each do |token|
        (line, column), kind, text = token
        cut = column == 0 && kind == :on_tstring_content ? [text[/\A[ \t]*/].size, margin].min : 0
        next @tokens << token if cut == 0
        @tokens << [[line, 0], :on_ignored_sp, text[0, cut]]
        @tokens << [[line, cut], kind, text[cut..]] if cut < text.size
      end
    end
  end
  private_constant :Lexer
end
