module Forwardable
  class << self
    attr_accessor :debug

    # Defines name in owner. The accessor is an instance variable, a constant or
    # a method, or a chain of them such as "self.class" or "@config.paths".
    def __forward__(owner, accessor, method, name)
      if accessor.match?(/\A@\w+\z/)
        owner.define_method(name) { |*args, **options, &block| instance_variable_get(accessor).__send__(method, *args, **options, &block) }
      elsif accessor.match?(/\A[a-z_]\w*[?!]?\z/) && accessor.to_s != "self"
        owner.define_method(name) { |*args, **options, &block| __send__(accessor).__send__(method, *args, **options, &block) }
      else
        first, *rest = accessor.to_s.split(".")
        unless first&.match?(/\A(@{0,2}\w+[?!]?|(::)?\w+(::\w+)*)\z/) && rest.all?(/\A\w+[?!]?\z/)
          raise ArgumentError, "cannot delegate to the expression #{accessor.inspect}: put it in a method, and name that"
        end
        owner.define_method(name) do |*args, **options, &block|
          target =
            if first == "self" then self
            elsif first.start_with?("@@") then owner.class_variable_get(first)
            elsif first.start_with?("@") then instance_variable_get(first)
            elsif first.match?(/\A[A-Z:]/) then (Module === self ? self : owner).const_get(first)
            else __send__(first)
            end
          rest.each { |step| target = target.public_send(step) }
          target.__send__(method, *args, **options, &block)
        end
      end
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
  def def_single_delegator(accessor, method, name = method)
    Forwardable.__forward__(singleton_class, accessor, method, name)
  end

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
