module REXML
  module XPath
    def self.match(node, path = nil, namespaces = nil, variables = {})
      found = Search.new(namespaces, variables).value(PathReader.new(path || "*").read, node, 1, 1)
      found.is_a?(Array) ? found : [found]
    end

    def self.first(...) = match(...).first
    def self.each(*arguments, &) = match(*arguments).each(&)
  end

  # Turns an XPath 1.0 expression into nested arrays, each led by its operator.
  class PathReader
    TOKEN = %r{"[^"]*"|'[^']*'|\d+(?:\.\d+)?|//|\.\.|::|[!<>]=|[[:alpha:]_][[:alnum:]_.-]*(?::(?:[[:alnum:]_.-]+|\*))?|\S}
    LEVELS = [%w[or], %w[and], %w[= !=], %w[< <= > >=], %w[+ -], %w[* div mod], %w[|]].freeze
    KINDS = %w[text node comment processing-instruction].freeze
    ANYWHERE = ["descendant-or-self", "node()", []].freeze

    def initialize(path)
      @path, @tokens = path, path.scan(TOKEN)
    end

    def read = expression.tap { refuse unless @tokens.empty? }

    private

    def refuse = raise(ParseException, "Malformed XPath: #{@path}")
    def take(token) = @tokens.first == token && @tokens.shift
    def expect(token) = take(token) || refuse

    def expression(level = 0)
      return operand if level == LEVELS.size
      left = expression(level + 1)
      left = [@tokens.shift, left, expression(level + 1)] while LEVELS[level].include?(@tokens.first)
      left
    end

    def operand
      token = @tokens.first or refuse
      return [:literal, @tokens.shift[1..-2]] if token.start_with?('"', "'")
      return [:literal, @tokens.shift.to_f] if token.match?(/\A\d/)
      return ["-", [:literal, 0], operand] if take("-")
      return [:variable, @tokens.shift] if take("$")
      return path([:filter, expression.tap { expect(")") }, predicates], []) if take("(")
      return function if @tokens[1] == "(" && !KINDS.include?(token)
      return [:root] if @tokens == ["/"] && take("/")
      token.start_with?("/") ? path([:root], []) : path([:self], [step])
    end

    def function
      name, = @tokens.shift(2)
      arguments = []
      until take(")")
        expect(",") unless arguments.empty?
        arguments << expression
      end
      [:function, name, arguments]
    end

    def path(start, steps)
      while (slash = take("/") || take("//"))
        steps << ANYWHERE if slash == "//"
        steps << step
      end
      [:path, start, steps]
    end

    def step
      return ["self", "node()", predicates] if take(".")
      return ["parent", "node()", predicates] if take("..")
      axis = take("@") ? "attribute" : @tokens[1] == "::" ? @tokens.shift(2).first : "child"
      wanted = @tokens.shift
      refuse unless wanted&.match?(/\A[[:alpha:]_*]/)
      wanted += "(#{expect(")")}" if take("(")
      [axis, wanted, predicates]
    end

    def predicates
      list = []
      list << expression.tap { expect("]") } while take("[")
      list
    end
  end

  # Evaluates what PathReader gives. A node set is an Array.
  class Search
    def initialize(namespaces, variables)
      @namespaces, @variables = namespaces, variables
    end

    def value(tree, node, position, size)
      operator, left, right = tree
      inner = ->(part) { value(part, node, position, size) }
      case operator
      when :literal then left
      when :variable then @variables[left]
      when :self then [node]
      when :root then [ancestors(node).last || node]
      when :filter then filter(inner[left], right)
      when :path then right.inject(inner[left]) { |nodes, step| follow(nodes, *step) }
      when :function then function(left, right.map { inner[it] }, node, position, size)
      when "or" then truth(inner[left]) || truth(inner[right])
      when "and" then truth(inner[left]) && truth(inner[right])
      when "|" then inner[left] | inner[right]
      when "+", "-", "*", "div", "mod" then arithmetic(operator, number(inner[left]), number(inner[right]))
      else members(inner[left]).product(members(inner[right])).any? { |a, b| compare(operator, a, b) }
      end
    end

    private

    def members(value) = value.is_a?(Array) ? value : [value]

    def follow(nodes, axis, wanted, predicates)
      found = nodes.flat_map { |node| filter(along(axis, node).select { fits?(it, wanted, axis) }, predicates) }
      nodes.size > 1 ? ordered(found) : found
    end

    def along(axis, node)
      case axis
      when "child" then node.is_a?(Element) ? node.children : []
      when "attribute" then node.is_a?(Element) ? node.attributes.to_a : []
      when "self" then [node]
      when "parent" then [node.parent].compact
      when "descendant" then subtree(node).drop(1)
      when "descendant-or-self" then subtree(node)
      when "ancestor" then ancestors(node)
      when "ancestor-or-self" then ancestors(node).unshift(node)
      when "following-sibling" then node.parent ? node.parent.children.drop(node.parent.index(node) + 1) : []
      when "preceding-sibling" then node.parent ? node.parent.children.take(node.parent.index(node)).reverse : []
      when "following" then [node, *ancestors(node)].flat_map { along("following-sibling", it) }.flat_map { subtree(it) }
      when "preceding" then [node, *ancestors(node)].flat_map { along("preceding-sibling", it) }.flat_map { subtree(it).reverse }
      else raise NotImplementedError, "the XPath axis #{axis} is not supported: walk the tree with each_recursive"
      end
    end

    def ancestors(node) = node.parent ? ancestors(node.parent).unshift(node.parent) : []

    def subtree(node, into = [])
      into << node
      node.each { subtree(it, into) } if node.is_a?(Element)
      into
    end

    def ordered(nodes)
      return nodes if nodes.size < 2
      @rank ||= subtree(ancestors(nodes.first).last || nodes.first)
        .flat_map { along("attribute", it).unshift(it) }
        .each_with_object({}.compare_by_identity) { |node, rank| rank[node] = rank.size }
      nodes.uniq { @rank[it] }.sort_by { @rank[it] }
    end

    def fits?(node, wanted, axis)
      return wanted == "node()" || wanted.tr("-", "_") == "#{node.node_type}()" if wanted.end_with?(")")
      return false unless node.node_type == (axis == "attribute" ? :attribute : :element)
      return true if wanted == "*"
      prefix, _, name = wanted.rpartition(":")
      return false unless name == "*" || name == node.name
      @namespaces&.key?(prefix) && !(prefix.empty? && axis == "attribute") ? node.namespace == @namespaces[prefix] : node.prefix == prefix
    end

    def filter(nodes, predicates)
      predicates.inject(nodes) do |kept, predicate|
        kept.select.with_index(1) do |node, position|
          result = value(predicate, node, position, kept.size)
          result.is_a?(Numeric) ? result == position : truth(result)
        end
      end
    end

    def function(name, arguments, node, position, size)
      subject = arguments.fetch(0) { [node] }
      case name
      when "position" then position
      when "last" then size
      when "count" then subject.size
      when "sum" then subject.sum { number(it) }
      when "name" then subject.first.is_a?(Namespace) ? subject.first.expanded_name : ""
      when "local-name" then subject.first.is_a?(Namespace) ? subject.first.name : ""
      when "namespace-uri" then subject.first.is_a?(Namespace) ? subject.first.namespace : ""
      when "floor" then number(subject).floor
      when "ceiling" then number(subject).ceil
      when "round" then (number(subject) + 0.5).floor
      when "true", "false" then name == "true"
      when "boolean" then truth(subject)
      when "not" then !truth(subject)
      when "number" then number(subject)
      else text_function(name, string(subject), arguments.drop(1).map { string(it) })
      end
    end

    def text_function(name, text, others)
      case name
      when "string" then text
      when "concat" then text + others.join
      when "contains" then text.include?(others[0])
      when "starts-with" then text.start_with?(others[0])
      when "string-length" then text.size
      when "normalize-space" then text.split.join(" ")
      when "substring" then text[others[0].to_i - 1, others[1]&.to_i || text.size] || ""
      when "substring-before" then text.include?(others[0]) ? text.partition(others[0]).first : ""
      when "substring-after" then text.partition(others[0]).last
      when "translate" then text.each_char.map { (at = others[0].index(it)) ? others[1][at] : it }.join
      else raise NotImplementedError, "the XPath function #{name} is not supported: select the nodes in Ruby"
      end
    end

    def arithmetic(operator, a, b)
      case operator
      when "+" then a + b
      when "-" then a - b
      when "*" then a * b
      when "div" then a / b
      else a % b
      end
    end

    def compare(operator, a, b)
      case operator
      when "=" then same?(a, b)
      when "!=" then !same?(a, b)
      when "<" then number(a) < number(b)
      when "<=" then number(a) <= number(b)
      when ">" then number(a) > number(b)
      else number(a) >= number(b)
      end
    end

    def same?(a, b)
      return truth(a) == truth(b) if [a, b].any? { it == true || it == false }
      [a, b].any?(Numeric) ? number(a) == number(b) : string(a) == string(b)
    end

    def truth(value) = value.is_a?(Array) || value.is_a?(String) ? !value.empty? : value.is_a?(Numeric) ? value != 0 : !!value
    def number(value) = value.is_a?(Numeric) ? value.to_f : Float(string(value), exception: false) || Float::NAN

    def string(value)
      case value
      when Array then string(value.first)
      when Element then subtree(value).grep(Text).map(&:value).join
      when Text, Attribute then value.value
      when Float then value.to_s.delete_suffix(".0")
      else value.to_s
      end
    end
  end
  private_constant :PathReader, :Search
end
