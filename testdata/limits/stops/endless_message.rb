class Slow < StandardError
  def message = loop {}
end
raise Slow
