module Prism
  class Reader
    private

    def guarded_pattern
      node = whole_pattern
      word = take("if", "unless") or return node
      make(word.text == "if" ? IfNode : UnlessNode, node, predicate: expression, statements: wrap(node))
    end

    # A pattern whose brackets may be left off.
    def whole_pattern
      first = peek
      kind, fields = members
      kind == ArrayPatternNode && fields[:requireds].one? && !fields[:rest] ? fields[:requireds].first : make(kind, first, **fields)
    end

    def key? = peek.kind == :label || at?("**") || peek.kind == :tstring_beg && peek(2).kind == :label_end
    def pattern? = operand? || at?("^", "*", "**", "..", "...")

    def members(closer = nil)
      keyed, items = closer == "}" || (closer ? skip_lines : self).then { key? }, []
      while (closer ? skip_lines : self).then { pattern? }
        items << (keyed ? keyed_pattern : at?("*") ? splat { target(primary(false)) if peek.kind == :ident } : pattern)
        comma = take(",") or break
        items << make(ImplicitRestNode, comma) unless keyed || skip_lines.then { pattern? }
        skip_lines
      end
      skip_lines.then { expect(closer) } if closer
      return [HashPatternNode, { rest: (items.pop unless AssocNode === items.last), elements: items }] if keyed
      return [FindPatternNode, { left: items.first, requireds: items[1..-2], right: items.last }] if items.grep(SplatNode).size == 2
      [ArrayPatternNode, around_rest(items).transform_keys(lefts: :requireds, rights: :posts)]
    end

    def keyed_pattern
      if (stars = take("**"))
        return take("nil") ? make(NoKeywordsParameterNode, stars) : make(AssocSplatNode, stars, value: (target(primary(false)) if peek.kind == :ident))
      end
      key = peek.kind == :label ? label : primary(false)
      return make(AssocNode, key, key:, value: pattern, operator_loc: nil) if pattern?
      written, name = key.value_loc, key.unescaped.to_sym
      value = make(ImplicitNode, written, written, value: make(LocalVariableTargetNode, written, written, name:, depth: declare(name)))
      make(AssocNode, key, key:, value:, operator_loc: nil)
    end

    def pattern
      node = single_pattern
      while (mark = take("|", "=>"))
        skip_lines
        node = mark.text == "|" ? make(AlternationPatternNode, node, left: node, right: single_pattern) : make(CapturePatternNode, node, value: node, target: target(primary(false)))
      end
      node
    end

    def single_pattern
      first = peek
      return target(primary(false)) if first.kind == :ident
      return members(advance.text.tr("[{", "]}")).then { |kind, fields| make(kind, first, **fields) } if at?("[", "{")
      return make(ParenthesesNode, advance, body: pattern, closing_loc: expect(")")) if at?("(")
      if take("^")
        return make(PinnedVariableNode, first, variable: primary(false)) unless take("(")
        return make(PinnedExpressionNode, first, expression: enclosed { expression }, rparen_loc: expect(")"))
      end
      node = primary(false) unless at?("..", "...")
      node = advance.then { make(ConstantPathNode, node, parent: node, name: it.text.to_sym, name_loc: it) } while take("::")
      return members(advance.text.tr("([", ")]")).then { |kind, fields| make(kind, first, **fields, constant: node) } if at?("(", "[") && !peek.spaced
      dots = take("..", "...") or return node
      make(RangeNode, first, left: node, right: (primary(false) if operand?), operator_loc: dots, exclude_end?: dots.text == "...")
    end
  end
  private_constant :Reader
end
