class Prime
  VERSION = "0.1.4".freeze

  include Enumerable
  extend Enumerable

  # The list of primes, which grows as far as it is asked for.
  class EratosthenesSieve
    def self.instance = (@instance ||= new)
    private_class_method :new

    def initialize
      @known = [2]
    end

    def get_nth_prime(index)
      @known.concat(primes_from(@known.last + 1)) until index < @known.size
      @known[index]
    end
  end

  class TrialDivision
    def self.instance = (@instance ||= new)
    private_class_method :new

    def [](index) = EratosthenesSieve.instance.get_nth_prime(index)
  end

  # A rising sequence that holds every prime. A subclass supplies succ and rewind.
  class PseudoPrimeGenerator
    include Enumerable

    attr_accessor :upper_bound

    def initialize(upper_bound = nil)
      @upper_bound = upper_bound
    end

    def succ = raise(NotImplementedError, "need to define `succ'")
    def next = raise(NotImplementedError, "need to define `next'")
    def rewind = raise(NotImplementedError, "need to define `rewind'")
    def size = Float::INFINITY

    def each
      return dup unless block_given?
      result = nil
      while (candidate = succ) && !(@upper_bound && candidate > @upper_bound)
        result = yield candidate
      end
      result
    end

    def with_index(offset = 0)
      return to_enum(:with_index, offset) { size } unless block_given?
      index = (offset || 0) - 1
      each { |candidate| yield candidate, index += 1 }
    end

    def with_object(memo)
      return to_enum(:with_object, memo) { size } unless block_given?
      each { |candidate| yield candidate, memo }
    end
  end

  class EratosthenesGenerator < PseudoPrimeGenerator
    def succ = EratosthenesSieve.instance.get_nth_prime(@position = (@position || -1) + 1)
    alias next succ

    def rewind = (@position = nil)
  end

  class TrialDivisionGenerator < PseudoPrimeGenerator
    def succ = TrialDivision.instance[@position = (@position || -1) + 1]
    alias next succ

    def rewind = (@position = nil)
  end

  # 2, 3 and every number that neither divides.
  class Generator23 < PseudoPrimeGenerator
    def succ
      @last = if @last.nil? then 2
              elsif @last == 2 then 3
              else @last + (@last % 6 == 1 ? 4 : 2)
              end
    end
    alias next succ

    def rewind = (@last = nil)
  end

  class << self
    def instance = (@instance ||= new)
    private :new

    def each(...) = instance.each(...)
    def include?(value) = instance.include?(value)
    def prime?(...) = instance.prime?(...)
    def prime_division(...) = instance.prime_division(...)
    def int_from_prime_division(factors) = instance.int_from_prime_division(factors)
  end

  def each(upper_bound = nil, generator = EratosthenesGenerator.new, &block)
    generator.upper_bound = upper_bound
    generator.each(&block)
  end

  def include?(value)
    return Prime.ancestors.include?(value) if value.is_a?(Module)
    value.is_a?(Integer) && value.prime?
  end

  # The generator is checked but not needed: every valid one gives the same answer.
  def prime?(value, generator = nil)
    raise ArgumentError, "Expected a prime generator, got #{generator}" unless generator.nil? || generator.respond_to?(:each)
    raise ArgumentError, "Expected an integer, got #{value}" unless value.respond_to?(:integer?) && value.integer?
    value.to_i.prime?
  end

  def prime_division(value, _generator = nil)
    raise ZeroDivisionError if value == 0
    value < 0 ? factorize(-value).unshift([-1, 1]) : factorize(value)
  end

  def int_from_prime_division(factors)
    factors.inject(1) { |product, (prime, exponent)| product * prime**exponent }
  end
end

class Integer
  def self.from_prime_division(factors) = Prime.int_from_prime_division(factors)
  def self.each_prime(upper_bound, &block) = Prime.each(upper_bound, &block)

  def prime_division(generator = nil) = Prime.prime_division(self, generator)
end
