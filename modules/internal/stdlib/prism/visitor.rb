module Prism
  class BasicVisitor
    def visit(node) = node&.accept(self)
    def visit_all(nodes) = nodes.each { it&.accept(self) }
    def visit_child_nodes(node) = node.compact_child_nodes.each { it.accept(self) }
  end

  # Its visit_call_node and the like go on to the node's children.
  class Visitor < BasicVisitor
    private

    def respond_to_missing?(name, _private = false) = name.match?(/\Avisit_\w+_node\z/)
    def method_missing(name, *arguments) = respond_to_missing?(name) ? visit_child_nodes(arguments.first) : super
  end
end
