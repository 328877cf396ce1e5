# Writes Prism's tree in the notation of package sexp, removing the sugar that
# package ast has no node for.
module Tree
  extend self

  def format(node) = node ? tree(node) : "_"

  def list(head, *items)
    items = items.reject { it == false }.map { field(it) }
    items.pop while items.last == "_"
    "(#{[head, *items].join(" ")})"
  end

  def field(item)
    case item
    when nil, [], "" then "_"
    when Array then "[#{item.map { field(it) }.join(" ")}]"
    when Prism::Node then tree(item)
    else item.to_s
    end
  end

  def escape(text) = text.b.gsub(/[^ -~]|["\\]/n) { it == "\n" ? "\\n" : "\\x%02X" % it.ord }
  def string(text) = "\"#{escape(text)}\""
  def locals(names) = names.empty? ? nil : "{#{names.map(&:to_s).uniq.sort.join(" ")}}"
  def sequence(nodes) = nodes.size > 1 ? list("Seq", nodes) : field(nodes.first)
  def present(node) = (text = format(node)) == "_" ? "nil" : text
  def call(name, safe, *items) = list("#{"&." if safe}#{name}", *items)
  def reader(name) = name.to_s.delete_suffix("=")

  # Returns the pieces of a literal: [:text, bytes] or [:code, tree].
  def pieces(parts)
    all = parts.flat_map do |part|
      case part.type
      when :string_node then part.unescaped.empty? ? [] : [[:text, part.unescaped.b]]
      when :interpolated_string_node then pieces(part.parts)
      when :embedded_variable_node then [[:code, tree(part.variable)]]
      else [[:code, present(part.statements).then { it.start_with?('"') ? "(Seq [#{it}])" : it }]]
      end
    end
    all.chunk_while { |a, b| a[0] == :text && b[0] == :text }.map { |run| [run[0][0], run.map(&:last).join] }
  end

  def parts(nodes) = pieces(nodes).map { |kind, text| kind == :text ? string(text) : text }

  def text(nodes)
    all = pieces(nodes)
    all.all? { it[0] == :text } ? string(all.map(&:last).join) : list("Interpolation", parts(nodes))
  end

  def regexp(node)
    body = node.respond_to?(:parts) ? parts(node.parts) : node.unescaped.empty? ? [] : [string(node.unescaped)]
    list("Regexp", body, node.closing[1..])
  end

  def arguments(node, block = node.block)
    args = node.arguments&.arguments || []
    return [*args, block].compact unless args.last&.type == :forwarding_arguments_node

    [*args[..-2], "(Splat *)", "(Hash [(Pair _ **)])", "&&"]
  end

  def jump_value(node)
    args = node.arguments&.arguments || []
    return list("Array", args) if args.size > 1 || args.first&.type == :splat_node

    args.first&.type == :keyword_hash_node ? list("Hash", args.first.elements, "Braces") : args.first
  end

  def target(node)
    case node.type.to_s
    when /^call_/ then call(node.read_name, node.safe_navigation?, node.receiver)
    when /^index_/ then list("[]", node.receiver, *arguments(node))
    when /^constant_path_/ then tree(node.target)
    else node.name
    end
  end

  def targets(node)
    rest = node.rest&.type == :splat_node ? list("Splat", node.rest.expression) : nil
    list("Targets", [*node.lefts, rest, *node.rights].compact)
  end

  def param(node)
    return list("Param", nil, nil, targets(node)) if node.type == :multi_target_node

    list("Param", node.name, (node.value if node.respond_to?(:value)))
  end

  # Returns a parameter list, and the locals it declares that Prism leaves out.
  def params(node)
    case node&.type
    when nil then [nil, []]
    when :block_parameters_node then params(node.parameters)
    when :it_parameters_node then [list("Params", ["(Param it)"], *[nil] * 6, "Implicit"), ["it"]]
    when :numbered_parameters_node
      [list("Params", (1..node.maximum).map { "(Param _#{it})" }, *[nil] * 6, "Implicit"), []]
    else
      rest = node.rest&.type == :rest_parameter_node ? node.rest.name || "*" : nil
      keywords = node.keyword_rest&.type == :keyword_rest_parameter_node ? node.keyword_rest.name || "**" : nil
      block = node.block && (node.block.name || "&")
      rest, keywords, block = "*", "**", "&" if node.keyword_rest&.type == :forwarding_parameter_node
      required, optional, post, named = [node.requireds, node.optionals, node.posts, node.keywords].map { |l| l.map { param(it) } }
      [list("Params", required, optional, rest, post, named, keywords, block,
            node.keyword_rest&.type == :no_keywords_parameter_node && "NoKeywords",
            node.rest&.type == :implicit_rest_node && "TrailingComma"), [rest, keywords, block].compact]
    end
  end

  def scope(node)
    declared, extra = params(node.parameters)
    [declared, locals(node.locals + extra), node.body]
  end

  def guarded(node)
    return present(node.statements) unless node.rescue_clause || node.ensure_clause

    clauses = Enumerator.produce(node.rescue_clause) { it.subsequent }.take_while(&:itself)
    list("Begin", node.statements, clauses.map { list("Rescue", it.exceptions, it.reference, it.statements) },
         node.else_clause && present(node.else_clause), node.ensure_clause&.statements)
  end

  def rest_name(node) = node.respond_to?(:expression) ? node.expression&.name : nil

  def pattern(node)
    case node.type
    when :parentheses_node then pattern(node.body)
    when :implicit_node then pattern(node.value)
    when :local_variable_target_node then list("BindPattern", nil, node.name)
    when :capture_pattern_node then list("BindPattern", pattern(node.value), node.target.name)
    when :alternation_pattern_node then list("AltPattern", pattern(node.left), pattern(node.right))
    when :pinned_variable_node then list("ValuePattern", node.variable)
    when :pinned_expression_node then list("ValuePattern", node.expression)
    when :array_pattern_node
      list("ArrayPattern", node.constant, node.requireds.map { pattern(it) }, !!node.rest && "HasRest",
           rest_name(node.rest), node.posts.map { pattern(it) })
    when :find_pattern_node
      list("FindPattern", node.constant, rest_name(node.left), node.requireds.map { pattern(it) }, rest_name(node.right))
    when :hash_pattern_node
      open = node.rest&.type == :assoc_splat_node
      list("HashPattern", node.constant, node.elements.map { list("PatternPair", it.key.unescaped, pattern(it.value)) },
           open && "HasRest", (node.rest.value&.name if open), !!node.rest && !open && "NoRest")
    else list("ValuePattern", node)
    end
  end

  def clause(node)
    head = node.pattern
    return list("In", pattern(head), nil, node.statements) unless %i[if_node unless_node].include?(head.type)

    list("In", pattern(head.statements.body.first), head.predicate, head.type == :unless_node && "Unless", node.statements)
  end

  def flip_flop_end(node) = node&.type == :integer_node ? list("==", node, "$.") : node

  def tree(n)
    case type = n.type.to_s.delete_suffix("_node")
    when "program"
      early, rest = n.statements.body.partition { it.type == :pre_execution_node }
      "#{locals(n.locals)}#{sequence(early.flat_map { it.statements&.body || [] } + rest)}"
    when "statements" then sequence(n.body)
    when "else" then format(n.statements)
    when "parentheses" then present(n.body)
    when "implicit" then tree(n.value)
    when "shareable_constant" then tree(n.write)
    when "nil", "self", "true", "false" then type
    when "integer" then n.value.to_s
    when "float" then ("%.15gf" % n.value).sub(/^Inf/, "+Inf")
    when "rational" then "#{n.value}r"
    when "imaginary" then list("Imaginary", n.numeric)
    when "string" then string(n.unescaped)
    when "symbol" then ":#{escape(n.unescaped)}"
    when "source_file" then string(n.filepath)
    when "source_line" then n.location.start_line.to_s
    when "source_encoding" then "::Encoding::UTF_8"
    when "interpolated_string" then text(n.parts)
    when "interpolated_symbol" then list("DynamicSymbol", parts(n.parts))
    when "x_string" then list("`", nil, string(n.unescaped))
    when "interpolated_x_string" then list("`", nil, text(n.parts))
    when /regular_expression$/ then regexp(n)
    when /match_last_line$/ then list("=~", regexp(n), "$_")
    when "array" then list("Array", n.elements)
    when "hash", "keyword_hash" then list("Hash", n.elements, type == "hash" && "Braces")
    when "assoc" then list("Pair", n.key, n.value)
    when "assoc_splat" then list("Pair", nil, n.value || "**")
    when "splat" then list("Splat", n.expression || "*")
    when "block_argument" then "&#{field(n.expression || "&")}"
    when "range" then list("Range", n.left, n.right, n.exclude_end? && "Exclusive")
    when "flip_flop" then list("FlipFlop", flip_flop_end(n.left), flip_flop_end(n.right), n.exclude_end? && "Exclusive")
    when "it_local_variable_read" then "it"
    when "numbered_reference_read" then n.slice
    when "constant_path", "constant_path_target" then "#{n.parent && tree(n.parent)}::#{n.name}"
    when "call_target" then call(reader(n.name), n.safe_navigation?, n.receiver)
    when "index_target" then target(n)
    when "multi_target" then targets(n)
    when "multi_write" then list("MultiAssign", targets(n), n.value)
    when "match_write" then list("MatchAssign", n.call, n.targets.map(&:name))
    when /_(read|target)$/, "required_parameter" then n.name.to_s
    when /_operator_write$/ then list("OpAssign", target(n), n.binary_operator, n.value)
    when /_(and|or)_write$/ then list("OpAssign", target(n), $1 == "and" ? "&&" : "||", n.value)
    when /_write$/ then list("Assign", target(n), n.value)
    when "call"
      return "(#{n.name}?bare)" if n.variable_call?
      return call(n.name, n.safe_navigation?, n.receiver, *arguments(n)) unless n.attribute_write?

      *index, value = arguments(n)
      list("Assign", call(reader(n.name), n.safe_navigation?, n.receiver, *index), value)
    when "super" then list("Super", *arguments(n))
    when "forwarding_super" then list("ImplicitSuper", n.block)
    when "yield" then list("Yield", arguments(n, nil))
    when "block" then list("Block", *scope(n))
    when "lambda" then list("Lambda", list("Block", *scope(n)))
    when "post_execution" then list("at_exit", nil, list("Block", nil, nil, n.statements))
    when "defined" then list("Defined", n.value)
    when "and", "or" then list(type.capitalize, n.left, n.right)
    when "if" then list("If", n.predicate, n.statements, n.subsequent)
    when "unless" then list("If", n.predicate, n.else_clause, n.statements, "Unless")
    when "while", "until" then list("While", n.predicate, n.statements, type == "until" && "Until", n.begin_modifier? && "BodyFirst")
    when "for" then list("For", n.index, n.collection, n.statements)
    when "case" then list("Case", n.predicate, n.conditions, n.else_clause && present(n.else_clause))
    when "when" then list("When", n.conditions, n.statements)
    when "case_match" then list("CaseIn", n.predicate, n.conditions.map { clause(it) }, n.else_clause && present(n.else_clause))
    when /^match_/ then list("PatternTest", n.value, pattern(n.pattern), type == "match_required" && "Raises")
    when "begin" then guarded(n)
    when "rescue_modifier" then list("Begin", n.expression, [list("Rescue", nil, nil, n.rescue_expression)])
    when "return", "break", "next" then list(type.capitalize, jump_value(n))
    when "redo", "retry" then list(type.capitalize)
    when "def" then list("Def", n.receiver, n.name, *scope(n))
    when "class" then list("Class", n.constant_path, n.superclass, locals(n.locals), n.body)
    when "module" then list("Module", n.constant_path, locals(n.locals), n.body)
    when "singleton_class" then list("SingletonClass", n.expression, locals(n.locals), n.body)
    when /^alias_/ then list("Alias", n.new_name, n.old_name)
    when "undef" then list("Undef", n.names)
    else raise "no notation for #{type}"
    end
  end
end
