module Minitest
  class Expectation
    def initialize(target, spec)
      @target, @spec = target, spec
    end

    def must_equal(expected, message = nil) = @spec.assert_equal(expected, @target, message)
    def wont_equal(expected, message = nil) = @spec.refute_equal(expected, @target, message)
    def must_be_nil(message = nil) = @spec.assert_nil(@target, message)
    def wont_be_nil(message = nil) = @spec.refute_nil(@target, message)
    def must_be_empty(message = nil) = @spec.assert_empty(@target, message)
    def wont_be_empty(message = nil) = @spec.refute_empty(@target, message)
    def must_include(object, message = nil) = @spec.assert_includes(@target, object, message)
    def wont_include(object, message = nil) = @spec.refute_includes(@target, object, message)
    def must_match(pattern, message = nil) = @spec.assert_match(pattern, @target, message)
    def wont_match(pattern, message = nil) = @spec.refute_match(pattern, @target, message)
    def must_be_kind_of(kind, message = nil) = @spec.assert_kind_of(kind, @target, message)
    def must_be_instance_of(kind, message = nil) = @spec.assert_instance_of(kind, @target, message)
    def must_be_same_as(expected, message = nil) = @spec.assert_same(expected, @target, message)
    def must_respond_to(name, message = nil) = @spec.assert_respond_to(@target, name, message)
    def must_be_close_to(expected, *rest) = @spec.assert_in_delta(expected, @target, *rest)
    alias must_be_within_delta must_be_close_to
    def must_be(name, *rest) = rest.empty? ? @spec.assert_predicate(@target, name) : @spec.assert_operator(@target, name, *rest)
    def wont_be(name, *rest) = rest.empty? ? @spec.refute_predicate(@target, name) : @spec.refute_operator(@target, name, *rest)
    def must_raise(*kinds) = @spec.assert_raises(*kinds, &@target)
    def must_throw(tag) = @spec.assert_throws(tag, &@target)
    def must_pattern_match = @spec.assert_pattern(&@target)
    def must_be_silent = @spec.assert_silent(&@target)
    def must_be_within_epsilon(expected, *rest) = @spec.assert_in_epsilon(expected, @target, *rest)
    def wont_be_kind_of(kind, message = nil) = @spec.refute_kind_of(kind, @target, message)
    def wont_be_instance_of(kind, message = nil) = @spec.refute_instance_of(kind, @target, message)
    def wont_be_same_as(expected, message = nil) = @spec.refute_same(expected, @target, message)
    def wont_respond_to(name, message = nil) = @spec.refute_respond_to(@target, name, message)
    def wont_be_close_to(expected, *rest) = @spec.refute_in_delta(expected, @target, *rest)
    def path_must_exist = @spec.assert_path_exists(@target)
    def path_wont_exist = @spec.refute_path_exists(@target)
    def must_output(*expected) = @spec.assert_output(*expected, &@target)
  end

  class Spec < Test
    class << self
      def name = @title || super
      def to_s = name
      def children = subclasses.reverse

      def describe(*subject, &body)
        title = [*@title, *subject].join("::")
        Class.new(self) { @title = title }.tap { it.class_eval(&body) }
      end

      # A nested describe inherits hooks and helpers, but not examples.
      def runnable_methods = super & public_instance_methods(false).map(&:to_s)

      def it(title = "anonymous", &body)
        @examples = (@examples || 0) + 1
        define_method(format("test_%04d_%s", @examples, title), &body || proc { skip "(no tests defined)" })
      end
      alias specify it

      def before(_scope = nil, &hook)
        define_method(:setup) do
          super()
          instance_eval(&hook)
        end
      end

      def after(_scope = nil, &hook)
        define_method(:teardown) do
          instance_eval(&hook)
          super()
        end
      end

      def subject(&) = let(:subject, &)

      def let(name, &body)
        fault = name.start_with?("test") ? "begin with 'test'" : ("override a method in Minitest::Spec" if Spec.method_defined?(name))
        raise ArgumentError, "let '#{name}' cannot #{fault}. Please use another name." if fault
        define_method(name) { (@remembered ||= {}).fetch(name) { @remembered[name] = instance_eval(&body) } }
      end
    end

    def _(value = nil, &block) = Expectation.new(block || value, self)
    alias value _
    alias expect _
  end
end

module Kernel
  private def describe(...) = Minitest::Spec.describe(...)
end
