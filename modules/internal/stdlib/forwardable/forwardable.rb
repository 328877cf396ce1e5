# The risk walker follows these macros by their meaning, in internal/walker/forward.go.
module Forwardable
  class << self
    attr_accessor :debug

    # Defines name in owner. The accessor is a variable, a constant or a method,
    # and may go on with a chain of methods, as "@config.paths" does.
    def __forward__(owner, accessor, method, name)
      first, *rest = accessor.to_s.split(".")
      unless first&.match?(/\A(@{0,2}\w+[?!]?|(::)?\w+(::\w+)*)\z/) && rest.all?(/\A\w+[?!]?\z/)
        raise ArgumentError, "cannot delegate to the expression #{accessor.inspect}: put it in a method, and name that"
      end
      kind = first[/\A(@@?|self\z)/] || (first.match?(/\A[A-Z:]/) ? "constant" : "method")
      first = first.to_sym unless kind == "constant"
      if kind == "@" && rest.empty? # the usual case, which is worth keeping quick
        owner.define_method(name) { |*args, &block| instance_variable_get(first).__send__(method, *args, &block) }
      else
        owner.define_method(name) do |*args, &block|
          target =
            case kind
            when "@" then instance_variable_get(first)
            when "method" then __send__(first)
            when "self" then self
            when "@@" then owner.class_variable_get(first)
            else (Module === self ? self : owner).const_get(first)
            end
          rest.each { |step| target = target.public_send(step) }
          target.__send__(method, *args, &block)
        end
      end
      owner.__send__(:ruby2_keywords, name)
      name.to_sym
    end
  end

  def def_instance_delegator(accessor, method, name = method)
    Forwardable.__forward__(Module === self ? self : singleton_class, accessor, method, name)
  end

  def def_instance_delegators(accessor, *methods)
    methods.each { |method| def_instance_delegator(accessor, method) unless method.match?(/\A__(send|id)__\z/) }
  end

  def instance_delegate(table)
    table.each { |methods, accessor| def_instance_delegators(accessor, *methods) }
  end

  alias def_delegator def_instance_delegator
  alias def_delegators def_instance_delegators
  alias delegate instance_delegate
end

module SingleForwardable
  def def_single_delegator(accessor, method, name = method) = Forwardable.__forward__(singleton_class, accessor, method, name)

  def def_single_delegators(accessor, *methods)
    methods.each { |method| def_single_delegator(accessor, method) unless method.match?(/\A__(send|id)__\z/) }
  end

  def single_delegate(table)
    table.each { |methods, accessor| def_single_delegators(accessor, *methods) }
  end

  alias def_delegator def_single_delegator
  alias def_delegators def_single_delegators
  alias delegate single_delegate
end
