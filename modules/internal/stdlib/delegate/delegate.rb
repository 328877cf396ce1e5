class Delegator < BasicObject
  # A delegator has Kernel's methods, less those that describe or compare it.
  include ::Kernel

  def self.const_missing(name) = ::Object.const_get(name)

  def initialize(target)
    __setobj__(target)
  end

  def __getobj__ = raise(::NotImplementedError, "need to define '__getobj__'")
  def __setobj__(_target) = raise(::NotImplementedError, "need to define '__setobj__'")

  def to_s(*args) = __getobj__.to_s(*args)
  def inspect = __getobj__.inspect
  def hash = __getobj__.hash
  def <=>(other) = __getobj__ <=> other
  def ===(other) = __getobj__ === other
  def !~(other) = __getobj__ !~ other
  def ! = !__getobj__
  def ==(other) = other.equal?(self) || __getobj__ == other
  def !=(other) = !other.equal?(self) && __getobj__ != other
  def eql?(other) = other.equal?(self) || other.eql?(__getobj__)
  def methods(all = true) = __getobj__.methods(all) | super
  def public_methods(all = true) = __getobj__.public_methods(all) | super
  def protected_methods(all = true) = __getobj__.protected_methods(all) | super

  def freeze
    __getobj__.freeze
    super
  end

  def marshal_dump
    names = instance_variables.grep_v(/\A@delegate_/)
    [:__v2__, names, names.map { |name| instance_variable_get(name) }, __getobj__]
  end

  def marshal_load(parts)
    parts[1].zip(parts[2]) { |name, value| instance_variable_set(name, value) }
    __setobj__(parts[3])
  end

  private

  def initialize_dup(original) = __setobj__(original.__getobj__.dup)
  def initialize_clone(original, freeze: nil) = __setobj__(original.__getobj__.clone(freeze:))

  def method_missing(name, *args, **options, &block)
    target = __getobj__ { nil }
    return super unless target.respond_to?(name)
    target.public_send(name, *args, **options, &block)
  end

  def respond_to_missing?(name, _private = false) = __getobj__ { nil }.respond_to?(name)
end

class SimpleDelegator < Delegator
  def __getobj__
    return @delegate_sd_obj if defined?(@delegate_sd_obj)
    block_given? ? yield : raise(::ArgumentError, "not delegated")
  end

  def __setobj__(target)
    raise ::ArgumentError, "cannot delegate to self" if equal?(target)
    @delegate_sd_obj = target
  end
end

def DelegateClass(_superclass, &block) = Class.new(SimpleDelegator, &block)
