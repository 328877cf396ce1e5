# Lists the public methods of CRuby's core classes:
#
#   ruby --disable-gems testdata/methods/generate.rb > testdata/methods/core.txt
#
# A line is Class#method or Class.method, for each method that the class itself
# defines. Kernel's functions, such as puts, appear as Kernel.puts.
CLASSES = [
  BasicObject, Kernel, Object, Module, Class, Comparable, NilClass, TrueClass, FalseClass,
  Enumerable, Enumerator, Enumerator::Lazy, Enumerator::Chain, Enumerator::Product,
  Enumerator::ArithmeticSequence, Enumerator::Yielder,
  Numeric, Integer, Float, Rational, Complex, Math, Random, Random::Formatter,
  String, Symbol, Encoding, Regexp, MatchData, Array, Hash, Set, Range, Struct, Data,
  Proc, Method, UnboundMethod, Time,
  Exception, ArgumentError, FrozenError, IndexError, KeyError, LoadError, LocalJumpError, NameError,
  NoMatchingPatternKeyError, NoMethodError, SignalException, StopIteration, SyntaxError,
  SystemCallError, SystemExit, UncaughtThrowError
].freeze

puts "# version 1, from ruby #{RUBY_VERSION}"
CLASSES.each do |owner|
  # Random's own methods are on a superclass that has no constant.
  holders = owner == Random ? [owner, owner.superclass] : [owner]
  holders.flat_map { it.singleton_methods(false) }.uniq.sort.each { puts "#{owner}.#{it}" }
  holders.flat_map { it.public_instance_methods(false) }.uniq.sort.each { puts "#{owner}##{it}" }
end
