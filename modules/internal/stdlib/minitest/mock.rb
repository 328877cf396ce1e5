class MockExpectationError < StandardError; end

module Minitest
  class Mock
    Call = Struct.new(:name, :result, :arguments, :keywords, :check) do
      def to_s = "#{name}(#{[*arguments.map(&:inspect), *keywords.map { |key, value| "#{key}: #{value.inspect}" }].join(", ")}) => #{result.inspect}"

      def verify(given, named, block)
        if check
          check.call(*given, **named, &block) or raise MockExpectationError, "mocked method #{name.inspect} failed block w/ #{given.inspect} #{named.inspect}"
          return result
        end
        raise ArgumentError, "mocked method #{name.inspect} expects #{arguments.size} arguments, got #{given.inspect}" if given.size != arguments.size
        raise ArgumentError, "mocked method #{name.inspect} expects #{keywords.size} keyword arguments, got #{named.inspect}" if named.size != keywords.size
        raise MockExpectationError, "mocked method #{name.inspect} called with unexpected arguments #{given.inspect}" unless arguments.zip(given).all? { |a, b| fits?(a, b) }
        return result if keywords.all? { |key, wanted| named.key?(key) && fits?(wanted, named[key]) }
        raise MockExpectationError, "mocked method #{name.inspect} called with unexpected keyword arguments #{keywords.inspect} vs #{named.inspect}"
      end

      def fits?(wanted, given) = wanted === given || wanted == given
    end
    private_constant :Call

    def initialize(delegator = nil)
      @delegator, @waiting = delegator, {}
    end

    def expect(name, result, arguments = [], **keywords, &check)
      raise ArgumentError, "args must be an array" unless Array === arguments
      (@waiting[name.to_sym] ||= []) << Call.new(name.to_sym, result, arguments, keywords, check)
      self
    end

    def verify
      @waiting.each_value { |calls| raise MockExpectationError, "expected #{calls.first}" unless calls.empty? }
      true
    end

    # Every object has these, so they would not reach method_missing.
    def to_s(...) = @waiting.key?(:to_s) ? method_missing(:to_s, ...) : super
    def ==(...) = @waiting.key?(:==) ? method_missing(:==, ...) : super
    def nil?(...) = @waiting.key?(:nil?) ? method_missing(:nil?, ...) : super
    def is_a?(...) = @waiting.key?(:is_a?) ? method_missing(:is_a?, ...) : super
    def send(name, ...) = @waiting.key?(:send) ? method_missing(:send, name, ...) : method_missing(name.to_sym, ...)

    private

    def respond_to_missing?(name, _private = false) = @waiting.key?(name) || @delegator&.respond_to?(name) || false

    def method_missing(name, *given, **named, &block)
      unless @waiting.key?(name)
        return @delegator.public_send(name, *given, **named, &block) if @delegator&.respond_to?(name)
        raise NoMethodError, "unmocked method #{name.inspect}, expected one of #{@waiting.keys.sort.inspect}"
      end
      call = @waiting[name].shift or raise MockExpectationError, "No more expects available for #{name.inspect}: #{given.inspect} #{named.inspect}"
      call.verify(given, named, block)
    end
  end

  module Assertions
    def assert_mock(mock, message = nil)
      assert mock.verify
    rescue MockExpectationError => e
      flunk [message, e.message].compact.join(".\n")
    end
  end

  class Expectation
    def must_verify = @spec.assert_mock(@target)
  end
end

class Object
  # Replaces a method of this object while the block runs.
  def stub(name, answer, *yielded, **named)
    original = method(name)
    own = singleton_class.method_defined?(name, false) || singleton_class.private_method_defined?(name, false)
    define_singleton_method(name) do |*arguments, **keywords, &block|
      next answer.call(*arguments, **keywords, &block) if answer.respond_to?(:call)
      block&.call(*yielded, **named)
      answer
    end
    begin
      yield self
    ensure
      own ? define_singleton_method(name, original.unbind) : singleton_class.remove_method(name)
    end
  end
end
