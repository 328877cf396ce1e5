require "delegate"

class WeakRef < Delegator
  class RefError < StandardError; end

  def initialize(target)
    @__target = target
  end

  def __getobj__ = @__target
  def __setobj__(_target) = nil
  def weakref_alive? = true
end
