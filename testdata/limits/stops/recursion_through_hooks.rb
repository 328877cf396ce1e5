class Base
  def self.inherited(_) = Class.new(Base)
  def self.const_missing(_) = const_get(:Gone)
  def self.method_added(name) = define_method(:again) {}
end
begin
  Class.new(Base)
rescue SystemStackError
  begin
    Base::Gone
  rescue SystemStackError
    Base.define_method(:first) {}
  end
end
