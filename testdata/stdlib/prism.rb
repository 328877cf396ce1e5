require "prism"

source = <<~'RUBY'
  # Totals.
  module Shop
    class Cart < Base::List
      LIMIT ||= -2 ** 3
      def total(rate, extra = 1.5, *rest, round:, &block)
        first, (second, *), @last = items
        sum = items.sum { it.price * 2r } # inline
          .then { |n, (a, b); own| n&.round a, half: :even }
        counts[:seen] += 1 unless sum > LIMIT && !quiet?
        case report
        in { kind: :a | :b => kind, parts: [*, ^sum, *] } if kind then yield "#{kind}\t", %i[x y]
        else super
        end
      rescue KeyError, TypeError => e
        warn <<~TEXT
          failed: #{e}
            again
        TEXT
      ensure
        self.done = /(?<word>a)/ =~ name ? ->(x) { x } : 1..;
      end

      def self.build(...) = new(...)
    end
  end
RUBY

def outline(node) = "(#{[node.type[..-6], *(node.name if node.respond_to?(:name)), "#{node.start_offset}-#{node.end_offset}", *node.compact_child_nodes.map { outline(it) }].join(" ")})"
result = Prism.parse(source)
puts outline(result.value)
p result.success?, result.comments.map { [it.slice, it.location.start_line, it.trailing?] }

class Lister < Prism::Visitor
  def visit_class_node(node)
    p [node.constant_path.slice, node.superclass.full_name]
    super
  end

  def visit_def_node(node)
    File.write("seen", "#{node.name} ", mode: "a")
    p [node.name, node.location.start_line, node.location.end_line, node.parameters.requireds.map(&:name), node.receiver&.slice]
    super
  end

  def visit_call_node(node)
    p [node.message, node.message_loc.start_column, node.arguments.arguments.size] if node.safe_navigation?
    super
  end
end
Lister.new.visit(result.value)
p File.read("seen"), result.value.breadth_first_search { Prism::StringNode === it }.unescaped

case Prism.parse("require 'json'").value.statements.body.first
in Prism::CallNode[name: :require, arguments: { arguments: [Prism::StringNode[unescaped:]] }] then p unescaped
end
p Prism.parse("a = 1\nb = )").then { [it.failure?, it.errors.first.location.start_line] }, Prism.parse_success?("1")
