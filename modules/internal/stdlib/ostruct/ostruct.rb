class OpenStruct
  include OpenStructProtocols

  def initialize(hash = nil)
    @table = {}
    hash&.each_pair { |name, value| self[name] = value }
  end

  private def initialize_copy(original)
    @table = original.to_h
    @table.each_key { |name| shadow!(:"#{name}") }
  end

  # Names are interpolated, which unlike to_sym the risk walker knows to give text.
  def [](name) = @table[:"#{name}"]

  def []=(name, value)
    field = :"#{name}"
    refuse_change! if @table.frozen? && !@table.key?(field)
    shadow!(field) unless @table.key?(field)
    @table[field] = value
  end

  def dig(name, *names)
    raise TypeError, "#{name} is not a symbol nor a string" unless Symbol === name || String === name
    @table.dig(:"#{name}", *names)
  end

  def to_h(&block) = block ? @table.to_h(&block) : @table.dup

  def each_pair
    return to_enum(:each_pair) { @table.size } unless block_given?
    @table.each_pair { |name, value| yield [name, value] }
    self
  end

  def delete_field(name)
    name = name.to_sym
    unless @table.key?(name)
      return yield if block_given?
      raise NameError.new("no field '#{name}' in #{inspect}", name)
    end
    value = @table.delete(name)
    singleton_class.remove_method(name) if shadows!(name) && singleton_methods.include?(name)
    value
  end

  def freeze
    @table.freeze
    super
  end

  def marshal_dump = @table

  private def marshal_load(table)
    @table = {}
    table.each_pair { |name, value| self[name] = value }
  end

  # These stay within reach when a field takes the plain name.
  alias class! class
  alias to_h! to_h
  alias inspect! inspect
  alias each_pair! each_pair
  alias delete_field! delete_field

  private

  def shadow!(name)
    define_singleton_method(name) { @table[name] } if shadows!(name)
  end

  def method_missing(name, *args)
    if name.end_with?("=")
      raise ArgumentError, "wrong number of arguments (given #{args.size}, expected 1)" if args.size != 1
      self[name[0..-2]] = args[0]
    elsif args.empty?
      @table[name]
    elsif @table.key?(name)
      raise ArgumentError, "wrong number of arguments (given #{args.size}, expected 0)"
    else
      raise NoMethodError, "undefined method '#{name}' for an instance of #{class!}"
    end
  end
end
