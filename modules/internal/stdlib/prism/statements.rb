module Prism
  # Builds Prism's tree, which keeps what Adjutant's own drops: how each thing was spelt, and
  # where it ends. It is given only source that has compiled, so it looks for no faults.
  class Reader
    Scope = Struct.new(:locals, :open, :implicit)
    CLOSING_WORDS = %w[end else elsif when in rescue ensure].freeze

    def initialize(source, tokens, path)
      @source, @tokens, @path, @at, @scopes = source, tokens, path, 0, []
    end

    def program
      body, locals = scoped(false) { statements || StatementsNode.new(@source, 0, 0, {}) }
      make(ProgramNode, body, body, statements: body, locals:)
    end

    private

    def peek(ahead = 0) = @tokens[@at + ahead]
    def advance = (@last = peek).tap { @at += 1 }
    def at?(*texts) = texts.include?(peek.text) && !%i[tstring_content ident const].include?(peek.kind)
    def take(*texts) = (advance if at?(*texts))
    def expect(*texts) = take(*texts) || lost
    def lost = raise(NotImplementedError, "Prism here cannot follow the source at line #{@source.line(peek.start_offset)}: use Ripper.lex")
    def make(kind, first, last = @last, **fields) = kind.new(@source, first.start_offset, last.end_offset, fields)
    def over? = %i[eof embexpr_end rparen rbrace].include?(peek.kind) || peek.kind == :kw && CLOSING_WORDS.include?(peek.text)
    def wrap(node) = make(StatementsNode, node, node, body: [node])
    def declare(name) = depth_of(name) || (@scopes.last.locals << name && 0)

    def skip_lines(*kinds)
      @at += 1 while peek.kind == :nl || kinds.include?(peek.kind)
      self
    end

    def depth_of(name)
      @scopes.reverse_each.with_index do |scope, depth|
        return depth if scope.locals.include?(name)
        return unless scope.open
      end
    end

    def scoped(open)
      @scopes << Scope.new([], open)
      [enclosed { yield }, @scopes.pop.locals]
    end

    # Inside brackets, do and in mean what they usually do.
    def enclosed(held = nil)
      outer, @held = @held, held
      yield
    ensure
      @held = outer
    end

    def statements
      body = []
      enclosed { body << statement until skip_lines(:semicolon).then { over? } }
      make(StatementsNode, body.first, body.last, body:) unless body.empty?
    end

    def statement
      node = at?("*") ? splat { postfix } : expression
      node = several(node) if at?(",") || SplatNode === node || MultiTargetNode === node && at?("=")
      while peek.kind == :kw && (word = take("if", "unless", "while", "until", "rescue"))
        other = skip_lines.then { expression }
        node = case word.text
               when "rescue" then make(RescueModifierNode, node, expression: node, rescue_expression: other)
               when "if" then make(IfNode, node, predicate: condition(other), statements: wrap(node), if_keyword_loc: word, end_keyword_loc: nil)
               when "unless" then make(UnlessNode, node, predicate: condition(other), statements: wrap(node), keyword_loc: word, end_keyword_loc: nil)
               else make(word.text == "while" ? WhileNode : UntilNode, node, predicate: condition(other), statements: wrap(node), keyword_loc: word, closing_loc: nil)
               end
      end
      node
    end

    def condition(node)
      case node
      when RangeNode then make(FlipFlopNode, node, node, **node.__fields__)
      when AndNode, OrNode then node.__change__(node.end_offset, left: condition(node.left), right: condition(node.right))
      else node
      end
    end

    # A comma after a statement's start: more values for an assignment, or more targets.
    def several(first)
      if first.type.end_with?("write_node") || CallNode === first && first.attribute_write?
        return first.__change__((values = list_from(first.value)).end_offset, value: values) unless CallNode === first
        *indexes, value = first.arguments.arguments
        values = list_from(value)
        return first.__change__(values.end_offset, arguments: first.arguments.__change__(values.end_offset, arguments: [*indexes, values]))
      end
      fields = MultiTargetNode === first && at?("=") ? first.__fields__ : targets(first)
      return make(MultiTargetNode, first, **fields) unless take("=")
      value = skip_lines.then { rescued(list_from(at?("*") ? splat { argument } : argument)) }
      make(MultiWriteNode, first, **fields, value:)
    end

    def list_from(first)
      elements = ArrayNode === first && !first.opening ? first.elements : [first]
      elements << skip_lines.then { at?("*") ? splat { argument } : argument } while take(",")
      elements.one? && !(SplatNode === elements[0]) ? first : make(ArrayNode, first, elements:, opening_loc: nil, closing_loc: nil)
    end

    def targets(first)
      items = [target(first)]
      while (comma = take(","))
        items << (skip_lines.then { at?("=", ")", "in") } ? make(ImplicitRestNode, comma) : target(at?("*") ? splat { postfix } : postfix))
      end
      around_rest(items)
    end

    def around_rest(items)
      rest = items.index { SplatNode === it || ImplicitRestNode === it }
      rest ? { lefts: items[...rest], rest: items[rest], rights: items[rest + 1..] } : { lefts: items }
    end

    def splat
      star = advance
      make(SplatNode, star, expression: (yield unless at?(",", "=", ")", "]", "in", "|") || peek.kind == :nl))
    end

    def target(node)
      case node
      when SplatNode then node.__change__(node.end_offset, expression: node.expression && target(node.expression))
      when MultiTargetNode then node
      else
        family, fields = assignable(node)
        fields = fields.merge(name: :"#{node.name}=") if family == "Call"
        make(Prism.const_get("#{family}TargetNode"), node, node, **fields)
      end
    end

    # The family of the nodes that assign to node, and what they share.
    def assignable(node)
      if LocalVariableReadNode === node || ItLocalVariableReadNode === node || CallNode === node && node.variable_call?
        ["LocalVariable", { name: node.slice.to_sym, depth: declare(node.slice.to_sym), name_loc: Token.new(:ident, node.slice, node.start_offset) }]
      elsif CallNode === node then [node.name == :[] && !node.call_operator ? "Index" : "Call", node.__fields__]
      else [node.class.name[7..].sub(/(Read)?Node\z/, ""), node.__fields__]
      end
    end

    def keyword(word)
      case word.text
      when "if" then conditional(word)
      when "unless" then make_closed(UnlessNode, word, predicate: head, statements:, else_clause: otherwise, keyword_loc: word)
      when "while", "until" then make_closed(word.text == "while" ? WhileNode : UntilNode, word, :closing_loc, predicate: head(:do), statements:, keyword_loc: word)
      when "for" then for_loop(word)
      when "case" then choice(word)
      when "begin" then make_closed(BeginNode, word, statements:, **clauses, begin_keyword_loc: word)
      when "def" then definition(word)
      when "class", "module" then namespace(word)
      when "alias" then [method_name, method_name].then { |new_name, old_name| make(SymbolNode === new_name ? AliasMethodNode : AliasGlobalVariableNode, word, new_name:, old_name:) }
      when "undef" then [method_name].tap { it << skip_lines.then { method_name } while take(",") }.then { make(UndefNode, word, names: it) }
      when "BEGIN", "END" then expect("{").then { make_closed(word.text == "END" ? PostExecutionNode : PreExecutionNode, word, statements:) }
      else simple_keyword(word)
      end
    end

    def make_closed(kind, first, name = :end_keyword_loc, **fields) = expect("end", "}").then { make(kind, first, **fields, name => it) }

    def head(held = nil)
      node = enclosed(held) { condition(skip_lines.then { expression }) }
      held ? take("do") : skip_lines(:semicolon).then { take("then") }
      node
    end

    def conditional(word)
      fields = { predicate: head, statements:, if_keyword_loc: word }
      return make_closed(IfNode, word, **fields, subsequent: otherwise) unless at?("elsif")
      subsequent = conditional(advance)
      make(IfNode, word, **fields, subsequent:, end_keyword_loc: @last)
    end

    def otherwise
      word = take("else") or return
      body = statements
      make(ElseNode, word, peek, statements: body, else_keyword_loc: word)
    end

    def for_loop(word)
      first = at?("*") ? splat { postfix } : postfix
      index = at?(",") || SplatNode === first ? targets(first).then { make(MultiTargetNode, first, **it) } : target(first)
      expect("in")
      make_closed(ForNode, word, index:, collection: enclosed(:do) { expression }.tap { take("do") }, statements:)
    end

    def choice(word)
      predicate = enclosed(:in) { expression } unless %i[nl semicolon].include?(peek.kind) || at?("when")
      conditions = []
      while (clause = skip_lines(:semicolon).then { take("when", "in") })
        fields = clause.text == "in" ? { pattern: guarded_pattern } : { conditions: values }
        skip_lines(:semicolon).then { take("then") }
        last = @last
        body = statements
        conditions << make(clause.text == "in" ? InNode : WhenNode, clause, body || last, **fields, statements: body)
      end
      make_closed(InNode === conditions.first ? CaseMatchNode : CaseNode, word, predicate:, conditions:, else_clause: otherwise)
    end

    def values
      list = []
      begin list << skip_lines.then { at?("*") ? splat { argument } : argument } end while take(",")
      list
    end

    def clauses
      rescue_clause, else_clause = rescues, otherwise
      ensure_clause = take("ensure")&.then { |word| statements.then { make(EnsureNode, word, peek, statements: it) } }
      { rescue_clause:, else_clause:, ensure_clause: }
    end

    def rescues
      word = take("rescue") or return
      exceptions = %i[nl semicolon].include?(peek.kind) || at?("=>", "then") ? [] : values
      reference = target(postfix) if take("=>")
      last = @last
      skip_lines(:semicolon).then { take("then") }
      body, subsequent = statements, rescues
      make(RescueNode, word, subsequent || body || last, exceptions:, reference:, statements: body, subsequent:)
    end

    # The inside of a def, a class or a do block, up to its end.
    def body(opener)
      inside = statements
      at?("rescue", "else", "ensure") ? clauses.then { make(BeginNode, opener, peek, statements: inside, **it, begin_keyword_loc: nil) } : inside
    end

    def namespace(word)
      fields = take("<<") ? { expression: } : postfix(false).then { { constant_path: it, name: it.name } }
      fields[:superclass] = skip_lines.then { expression } if take("<")
      inside, locals = scoped(false) { body(word) }
      make_closed(word.text == "module" ? ModuleNode : fields[:expression] ? SingletonClassNode : ClassNode, word, **fields, body: inside, locals:)
    end

    def definition(word)
      receiver = take("(") ? make(ParenthesesNode, @last, body: expression, closing_loc: expect(")")) : primary(false) if at?("(") || peek(1).kind == :period || peek(1).text == "::"
      expect(".", "::") if receiver
      name = advance
      fields, locals = scoped(false) do
        opened = take("(")
        list = parameters if opened || !%i[nl semicolon].include?(peek.kind) && !at?("=")
        skip_lines.then { expect(")") } if opened
        equal_loc = take("=")
        { parameters: list, equal_loc:, body: equal_loc ? wrap(skip_lines.then { rescued(argument) }) : body(word) }
      end
      fields.update(receiver:, name: name.text.sub(/(?<=[!~])@/, "").to_sym, name_loc: name, locals:, def_keyword_loc: word)
      fields[:equal_loc] ? make(DefNode, word, **fields, end_keyword_loc: nil) : make_closed(DefNode, word, **fields)
    end

    def method_name = %i[symbeg gvar backref].include?(peek.kind) ? primary(false) : advance.then { make(SymbolNode, it, unescaped: it.text, value_loc: it) }

    def parameters(bars = false)
      fields, first = { requireds: [], optionals: [], posts: [], keywords: [] }, skip_lines.then { peek }
      until at?(")", "|", ";", "{", "do")
        node = parameter(bars)
        case node
        when RequiredParameterNode, MultiTargetNode then fields[fields[:rest] || fields[:optionals].any? ? :posts : :requireds] << node
        when OptionalParameterNode then fields[:optionals] << node
        when RequiredKeywordParameterNode, OptionalKeywordParameterNode then fields[:keywords] << node
        else fields[RestParameterNode === node ? :rest : BlockParameterNode === node ? :block : :keyword_rest] = node
        end
        comma = take(",") or break
        fields[:rest] = make(ImplicitRestNode, comma) if skip_lines.then { at?("|") }
      end
      make(ParametersNode, first, **fields) if node
    end

    def parameter(bars)
      token = advance
      default = -> { skip_lines.then { argument(bars ? BINARY["|"] + 1 : 0) } }
      case token.kind
      when :lparen then destructured(token)
      when :ident
        name = own_local(token.text)
        take("=") ? make(OptionalParameterNode, token, name:, value: default.call) : make(RequiredParameterNode, token, name:)
      when :label
        name = own_local(token.text.chop)
        bare = at?(",", ")", "|", ";") || peek.kind == :nl
        bare ? make(RequiredKeywordParameterNode, token, name:) : make(OptionalKeywordParameterNode, token, name:, value: default.call)
      else
        return make(NoKeywordsParameterNode, token) if take("nil")
        kind = { "*" => RestParameterNode, "**" => KeywordRestParameterNode, "&" => BlockParameterNode, "..." => ForwardingParameterNode }[token.text] || lost
        token.text == "..." ? make(kind, token) : make(kind, token, name: (own_local(advance.text) if peek.kind == :ident))
      end
    end

    def own_local(name) = name.to_sym.tap { @scopes.last.locals |= [it] }

    def destructured(opener)
      items = []
      begin items << (at?("*") ? splat { parameter(true) } : parameter(true)) end while take(",")
      expect(")").then { make(MultiTargetNode, opener, **around_rest(items)) }
    end

    def block(opener, arrow = nil)
      fields, locals = scoped(true) do
        list = arrow ? lambda_parameters : at?("|") || skip_lines.then { at?("|") } ? block_parameters("|") : nil
        opener ||= expect("{", "do")
        inside = opener.text == "{" ? statements : body(opener)
        implicit = @scopes.last.implicit
        list ||= implicit && make(implicit == :it ? ItParametersNode : NumberedParametersNode, arrow || opener, peek, maximum: implicit)
        { parameters: list, body: inside, opening_loc: opener }
      end
      make_closed(arrow ? LambdaNode : BlockNode, arrow || opener, :closing_loc, **fields, locals:)
    end

    def lambda_parameters = at?("(") ? block_parameters(")") : enclosed(:do) { parameters }&.then { make(BlockParametersNode, it, parameters: it) }

    def block_parameters(closer)
      opener, list, locals = advance, parameters(closer == "|"), []
      locals << advance.then { make(BlockLocalVariableNode, it, name: own_local(it.text)) } while take(";", ",")
      skip_lines.then { expect(closer) }.then { make(BlockParametersNode, opener, parameters: list, locals:) }
    end
  end
end
