module Singleton
  module SingletonClassMethods
    def instance = @singleton__instance__ ||= new
    def _load(_text) = instance

    def clone
      super.tap { |copy| copy.instance_variable_set(:@singleton__instance__, nil) }
    end
  end

  def self.included(base)
    raise TypeError, "Inclusion of the OO-Singleton module in module #{base}" unless Class === base
    base.private_class_method :new, :allocate
    base.extend SingletonClassMethods
  end

  def clone = raise(TypeError, "can't clone instance of singleton #{self.class}")
  def dup = raise(TypeError, "can't dup instance of singleton #{self.class}")
  def _dump(_depth = -1) = ""
end
