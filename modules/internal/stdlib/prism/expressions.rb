module Prism
  class Reader
    # How tightly each operator binds.
    BINARY = [%w[?], %w[.. ...], %w[||], %w[&&], %w[<=> == === != =~ !~], %w[< <= > >=], %w[| ^], %w[&], %w[<< >>], %w[+ -], %w[* / %], %w[-@], %w[**], %w[!]]
             .each.with_index(1).flat_map { |texts, level| texts.map { [it, level] } }.to_h.freeze
    SIMPLE_KEYWORDS = {
      "nil" => NilNode, "true" => TrueNode, "false" => FalseNode, "self" => SelfNode, "redo" => RedoNode, "retry" => RetryNode,
      "__LINE__" => SourceLineNode, "__ENCODING__" => SourceEncodingNode
    }.freeze
    JUMPS = { "return" => ReturnNode, "break" => BreakNode, "next" => NextNode }.freeze
    VARIABLES = { ivar: InstanceVariableReadNode, cvar: ClassVariableReadNode, gvar: GlobalVariableReadNode }.freeze
    # What cannot start an operand.
    NO_OPERAND = %i[nl eof semicolon comma period rparen rbracket rbrace embexpr_end tlambeg].freeze
    NO_OPERAND_WORDS = (CLOSING_WORDS + %w[if unless while until and or do then]).freeze

    private

    def expression
      node = negation
      while (word = continued("and", "or"))
        node = make(word.text == "and" ? AndNode : OrNode, node, left: node, right: skip_lines.then { negation }, operator_loc: word)
      end
      node
    end

    # Takes an operator, which may start the next line.
    def continued(*texts)
      start = @at
      skip_lines.then { take(*texts) }.tap { @at = start unless it }
    end

    def negation
      word = take("not")
      return negation.then { call(word, :!, receiver: condition(it), message_loc: word) } if word
      node = argument
      word = take("=>") || (take("in") unless @held == :in) or return node
      make(word.text == "in" ? MatchPredicateNode : MatchRequiredNode, node, value: node, pattern: skip_lines.then { whole_pattern })
    end

    def rescued(node) = take("rescue") ? make(RescueModifierNode, node, expression: node, rescue_expression: skip_lines.then { argument }) : node

    def call(first, name, **fields)
      make(CallNode, first, name:, call_operator_loc: nil, opening_loc: nil, closing_loc: nil, equal_loc: nil, **fields)
    end

    def arguments_of(list) = (make(ArgumentsNode, list.first, list.last, arguments: list) unless list.empty?)

    def argument(least = 0)
      node = unary
      return node if @last.kind == :label_end
      loop do
        return node unless (peek.kind == :op && BINARY[peek.text] || peek.kind == :nl && least <= BINARY["&&"]) && !at?("!")
        operator = peek.kind == :nl ? continued(*%w[|| &&].select { BINARY[it] >= least }) : (advance if BINARY[peek.text] >= least)
        return node unless operator
        node = binary(node, operator)
      end
    end

    def binary(left, operator)
      text = operator.text
      return ternary(left) if text == "?"
      return make(RangeNode, left, left:, right: (argument(BINARY[text] + 1) if operand?), operator_loc: operator, exclude_end?: text == "...") if text[0] == "."
      right = skip_lines.then { argument(BINARY[text] + (text == "**" ? -1 : 1)) }
      return make(text == "&&" ? AndNode : OrNode, left, left:, right:, operator_loc: operator) if %w[&& ||].include?(text)
      node = call(left, text.to_sym, receiver: left, arguments: arguments_of([right]), message_loc: operator)
      names = text == "=~" && RegularExpressionNode === left ? left.unescaped.scan(/\(\?<([a-z_]\w*)>/).flatten.uniq : []
      targets = names.map do |name|
        written = left.slice.include?("\\") ? left : Token.new(:ident, name, left.start_offset + left.slice.b.index("<#{name}>") + 1)
        make(LocalVariableTargetNode, written, written, name: name.to_sym, depth: declare(name.to_sym))
      end
      targets.empty? ? node : make(MatchWriteNode, node, call: node, targets:)
    end

    def ternary(predicate)
      chosen = skip_lines.then { argument }
      colon = skip_lines.then { expect(":") }
      other = skip_lines.then { argument }
      subsequent = make(ElseNode, colon, statements: wrap(other))
      make(IfNode, predicate, predicate: condition(predicate), statements: wrap(chosen), subsequent:, if_keyword_loc: nil, end_keyword_loc: nil)
    end

    def operand? = peek.kind == :op ? %w[- + ! ~ ::].include?(peek.text) : !NO_OPERAND.include?(peek.kind) && !(peek.kind == :kw && NO_OPERAND_WORDS.include?(peek.text))
    def negative_number? = at?("-") && %i[int float rational imaginary].include?(peek(1).kind) && !peek(1).spaced && peek(2).text != "**"

    def unary
      if peek.kind == :op && !negative_number? && (operator = take("!", "~", "+", "-"))
        receiver = argument(BINARY[operator.text == "-" ? "-@" : "!"])
        call(operator, operator.text.sub(/[-+]/, '\0@').to_sym, receiver:, message_loc: operator)
      elsif (operator = take("..", "..."))
        make(RangeNode, operator, right: argument(BINARY[".."] + 1), operator_loc: operator, exclude_end?: operator.text == "...")
      else
        node = postfix
        peek.kind == :op && peek.text.match?(%r{\A([-+*/%&|^]|\*\*|<<|>>|&&|\|\|)?=\z}) && !(MultiTargetNode === node) ? assignment(node, advance) : node
      end
    end

    def assignment(node, operator)
      family, fields = assignable(node)
      value = skip_lines.then { at?("*") ? list_from(splat { argument }) : rescued(argument) }
      if operator.text == "=" && CallNode === node && family != "LocalVariable"
        return node.__change__(value.end_offset, name: :"#{node.name}=", arguments: arguments_of([*node.arguments&.arguments, value]), equal_loc: operator)
      end
      fields = fields.except(:name) if family == "Index"
      fields = { target: node } if family == "ConstantPath"
      fields = fields.except(:name).merge(read_name: node.name, write_name: :"#{node.name}=") if family == "Call"
      how = { "=" => "", "&&=" => "And", "||=" => "Or" }.fetch(operator.text, "Operator")
      fields = fields.merge(how == "Operator" ? { binary_operator: operator.text.chop.to_sym } : { operator_loc: operator })
      make(Prism.const_get("#{family}#{how}WriteNode"), node, **fields, value:)
    end

    def postfix(commands = true)
      node = primary(commands)
      return node if @last.kind == :label_end
      loop do
        if (dot = continued(".", "&.") || (take("::") unless peek.spaced)) then node = member(node, dot, commands)
        elsif peek.kind == :lbracket && !(peek.spaced && CallNode === node && !node.closing) then node = index(node, advance)
        else return node
        end
      end
    end

    def member(receiver, dot, commands)
      return invocation(receiver, :call, receiver:, call_operator_loc: dot, message_loc: nil) if skip_lines.then { at?("(") }
      name = advance
      if dot.text == "::" && name.kind == :const && !(at?("(") && !peek.spaced) && !(commands && command?)
        return make(ConstantPathNode, receiver, parent: receiver, name: name.text.to_sym, name_loc: name)
      end
      invocation(receiver, name.text.to_sym, receiver:, call_operator_loc: dot, message_loc: name)
    end

    def index(receiver, opener)
      fields = enclosed { passed(listed("]")) }
      fields[:closing_loc] = skip_lines.then { expect("]") }
      call(receiver, :[], receiver:, **with_block(fields), opening_loc: opener, message_loc: Token.new(:op, "[]", opener.start_offset))
    end

    def invocation(first, name, **fields) = with_block(call_arguments).then { call(first, name, **fields, **it) }

    # Whether arguments without parentheses follow.
    def command?
      return false unless peek.spaced && peek.kind != :lbrace
      peek.kind == :op ? %w[- + * ** & :: ! ~ ..].include?(peek.text) && !peek(1).spaced && peek(1).kind != :nl : operand?
    end

    def call_arguments
      return passed(command? ? enclosed(:do) { listed } : []) unless peek.kind == :lparen && !peek.spaced
      opening_loc = advance
      enclosed { passed(listed(")")) }.merge(opening_loc:, closing_loc: skip_lines.then { expect(")") })
    end

    def passed(list) = { block: (list.pop if BlockArgumentNode === list.last), arguments: arguments_of(list) }

    def with_block(fields)
      opener = peek.kind == :lbrace && advance || (take("do") unless @held == :do)
      opener ? fields.merge(block: block(opener)) : fields
    end

    # Arguments or elements, with the pairs among them gathered unless they are a hash's own.
    def listed(closer = nil)
      items = []
      until closer && skip_lines.then { at?(closer) }
        items << item
        (closer ? skip_lines : self).then { take(",") } or break
        skip_lines
      end
      return items if closer == "}"
      pair = ->(node) { AssocNode === node || AssocSplatNode === node }
      items.chunk_while { |a, b| pair[a] && pair[b] }.map { pair[it.first] ? make(KeywordHashNode, it.first, it.last, elements: it) : it.first }
    end

    def item
      return splat { argument } if at?("*")
      return make(ForwardingArgumentsNode, advance, @last) if at?("...") && peek(1).kind == :rparen
      if (mark = take("**", "&"))
        inner = argument if operand?
        return mark.text == "&" ? make(BlockArgumentNode, mark, expression: inner) : make(AssocSplatNode, mark, value: inner)
      end
      key = peek.kind == :label ? label : at?("not") ? negation : argument
      if %i[label label_end].include?(@last.kind) && key.end_offset == @last.end_offset && key.type.end_with?("symbol_node")
        given = operand? || peek.kind == :nl && !%i[rparen rbrace rbracket eof].include?(@tokens[(@at..).find { @tokens[it].kind != :nl }].kind) || at?("..", "...", "if", "unless")
        return make(AssocNode, key, key:, value: skip_lines.then { argument }, operator_loc: nil) if given
        make(AssocNode, key, key:, value: make(ImplicitNode, key, value: name_alone(@last, key.unescaped)), operator_loc: nil)
      elsif (operator_loc = take("=>")) then make(AssocNode, key, key:, value: skip_lines.then { argument }, operator_loc:)
      else key
      end
    end

    def label = advance.then { make(SymbolNode, it, unescaped: it.text.chop, value_loc: Token.new(:ident, it.text.chop, it.start_offset)) }

    def name_alone(token, text = token.text)
      name = text.to_sym
      return make(ConstantReadNode, token, name:) if text.match?(/\A[[:upper:]]/)
      depth = depth_of(name)
      depth ? make(LocalVariableReadNode, token, name:, depth:) : call(token, name, message_loc: token, variable_call: text == token.text && !text.end_with?("?", "!"))
    end

    def identifier(token, commands)
      scope, text = @scopes.last, token.text
      parenthesized = peek.kind == :lparen && !peek.spaced
      if scope.open && !parenthesized && !at?("=") && text.match?(/\A(it|_[1-9])\z/) && (text != "it" || !depth_of(:it) && !(peek.spaced && peek.kind != :op && operand?) && !at?("do"))
        scope.implicit = text == "it" ? :it : [text[1].to_i, scope.implicit || 0].max
        (1..scope.implicit).each { own_local("_#{it}") } unless text == "it"
        return text == "it" ? make(ItLocalVariableReadNode, token) : make(LocalVariableReadNode, token, name: own_local(text), depth: 0)
      end
      local = depth_of(text.to_sym)
      plain_argument = command? && (!local && token.kind != :const || !%i[op lbracket].include?(peek.kind))
      block_follows = !local && token.kind != :const && peek.kind == :lbrace || !local && at?("do") && @held != :do
      commands && (parenthesized || plain_argument || block_follows) ? invocation(token, text.to_sym, message_loc: token) : name_alone(token)
    end

    def primary(commands)
      return number(advance, advance) if negative_number?
      token = advance
      case token.kind
      when :ident, :const then identifier(token, commands)
      when :kw then keyword(token)
      when :ivar, :cvar, :gvar then make(VARIABLES[token.kind], token, name: token.text.to_sym)
      when :backref then token.text.match?(/\d/) ? make(NumberedReferenceReadNode, token, number: token.text[1..].to_i) : make(BackReferenceReadNode, token, name: token.text.to_sym)
      when :int, :float, :rational, :imaginary then number(token, token)
      when :lparen then parentheses(token)
      when :lbracket then make(ArrayNode, token, elements: enclosed { listed("]") }, opening_loc: token, closing_loc: expect("]"))
      when :lbrace then make(HashNode, token, elements: enclosed { listed("}") }, opening_loc: token, closing_loc: expect("}"))
      when :tlambda then block(nil, token)
      when :op then token.text == "::" ? advance.then { make(ConstantPathNode, token, name: it.text.to_sym, name_loc: it) } : lost
      else literal(token)
      end
    end

    def parentheses(opener)
      inside = statements
      expect(")")
      only = inside.body.first if inside&.body&.one?
      MultiTargetNode === only ? make(MultiTargetNode, opener, **only.__fields__) : make(ParenthesesNode, opener, body: inside)
    end

    def simple_keyword(word)
      case word.text
      when *SIMPLE_KEYWORDS.keys then make(SIMPLE_KEYWORDS[word.text], word)
      when *JUMPS.keys then make(JUMPS[word.text], word, arguments: arguments_of(operand? || at?("*", "**") ? listed : []))
      when "__FILE__" then make(SourceFileNode, word, filepath: @path.to_s)
      when "yield" then make(YieldNode, word, arguments: call_arguments[:arguments])
      when "defined?"
        return make(DefinedNode, word, value: argument) if peek.spaced || !take("(")
        make(DefinedNode, word, value: enclosed { skip_lines.then { statement } }, rparen_loc: skip_lines.then { expect(")") })
      when "not" then negation.then { call(word, :!, receiver: it, message_loc: word) }
      when "super"
        fields = with_block(call_arguments)
        bare = !fields[:arguments] && !fields[:opening_loc] && !(BlockArgumentNode === fields[:block])
        bare ? make(ForwardingSuperNode, word, block: fields[:block]) : make(SuperNode, word, **fields)
      else lost
      end
    end
  end
end
