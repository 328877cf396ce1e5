# One call site meets methods that take its keywords in different ways.
class Exact; def go(n, a:, b:) = [n, a, b]; def initialize(a: 0, b: 0) = @v = [a, b]; attr_reader :v; end
class Swapped; def go(n, b:, a:) = [n, a, b]; def initialize(b: 0, a: 0) = @v = [a, b]; attr_reader :v; end
class Spare; def go(n, m = 9, a: 0, b: 0, c: 3) = [n, m, a, b, c]; def initialize(**all) = @v = all; attr_reader :v; end
class Hashed; def go(n, options) = [n, options]; def initialize(options) = @v = options; attr_reader :v; end
class Optional; def go(n = 0, a:, b:, &block) = [n, a, b, block&.call]; def initialize(n = 1, a:, b:) = @v = [n, a, b]; attr_reader :v; end
class Refusing; def go(n, options, **nil) = n; def initialize(a:) = nil; end
class Reading; attr_reader :go; def initialize = nil; end

2.times do
  [Exact, Swapped, Spare, Hashed, Optional, Refusing, Reading].each do |kind|
    p((kind.allocate.go(1, a: 2, b: 3) rescue $!.message))
    p((kind.allocate.go(1, a: 2, b: 3) { :block } rescue $!.message))
    p((kind.new(a: 2, b: 3).v rescue $!.message))
  end
  p 25.round(-1, half: :even), ->(a:) { a }.call(a: 1), [].push(a: 1)
end

# A symbol's proc finds each element's own method.
Pair = Struct.new(:other, :size)
class Sized; attr_reader :size; end
class Hidden; private def size = 1; end
2.times do
  p [Pair.new(1, 2), Sized.new, "abc", [1], Class.new { def size = :own }.new, 7].map(&:size)
  p(([Hidden.new].map(&:size) rescue $!.class), ([1].map(&:+) rescue $!.class))
end
