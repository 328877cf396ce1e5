module Forwardable
  class << self
    attr_accessor :debug
  end

  # What both modules share. The risk walker follows these methods once for each
  # class that extends them, and sees the names as they were written.
  module Definer
    private

    # The accessor names an instance variable, a constant or a method, or chains
    # methods after one, such as "@config.paths".
    def define_forwarder(owner, accessor, method, name)
      kind =
        case accessor.to_s
        when /\A@\w+\z/ then :variable
        when /\A[A-Z]\w*(::\w+)*\z/ then :constant
        when "self.class" then :class
        when "self", /\A@?\w+(\.\w+[?!]?)+\z/ then :chain
        when /\A\w+[?!]?\z/ then :method
        else raise ArgumentError, "cannot delegate to the expression #{accessor.inspect}: put it in a method, and name that"
        end
      owner.define_method(name) do |*args, **options, &block|
        target =
          case kind
          when :variable then instance_variable_get(accessor)
          when :constant then (Module === self ? self : owner).const_get(accessor)
          when :method then __send__(accessor)
          when :class then self.class
          else __follow__(accessor)
          end
        target.public_send(method, *args, **options, &block)
      end
    end
  end
  include Definer

  def def_instance_delegator(accessor, method, name = method)
    define_forwarder(Module === self ? self : singleton_class, accessor, method, name)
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
  include Forwardable::Definer

  def def_single_delegator(accessor, method, name = method) = define_forwarder(singleton_class, accessor, method, name)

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
