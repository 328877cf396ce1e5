module Minitest
  class Assertion < Exception
    def error = self
    def location = Minitest.filter_backtrace(backtrace).first.to_s.sub(/:in .*/, "")
    def result_label = "Failure"
    def result_code = result_label[0]
  end

  class Skip < Assertion
    def result_label = "Skipped"
  end

  class UnexpectedError < Assertion
    attr_reader :error

    def initialize(error)
      super("Unexpected exception")
      @error = error
    end

    def backtrace = error.backtrace
    def message = "#{error.class}: #{error.message}#{Minitest.filter_backtrace(backtrace).map { "\n    #{it}" }.join}"
    def result_label = "Error"
  end

  module Assertions
    attr_writer :assertions

    def assertions = @assertions || 0

    def assert(result, message = nil)
      self.assertions += 1
      return true if result
      message = message.call if message.is_a?(Proc)
      raise Assertion, message || "Expected #{result.inspect} to be truthy."
    end

    def refute(result, message = nil) = assert(!result, message || "Expected #{result.inspect} to not be truthy.")
    def pass(_message = nil) = assert(true)
    def flunk(message = nil) = assert(false, message || "Epic Fail!")
    def skip(message = nil) = raise(Skip, message || "Skipped, no message given")

    def assert_equal(expected, actual, message = nil)
      flunk "Use assert_nil if expecting nil." if expected.nil?
      assert_that(expected == actual, message, "") { diff(expected, actual) }
    end

    def refute_equal(expected, actual, message = nil) = assert_that(expected != actual, message) { "Expected #{actual.inspect} to not be equal to #{expected.inspect}" }
    def assert_nil(object, message = nil) = assert_that(object.nil?, message) { "Expected #{object.inspect} to be nil" }
    def refute_nil(object, message = nil) = assert_that(!object.nil?, message) { "Expected #{object.inspect} to not be nil" }
    def assert_same(expected, actual, message = nil) = assert_that(expected.equal?(actual), message) { "Expected #{actual.inspect} (oid=#{actual.object_id}) to be the same as #{expected.inspect} (oid=#{expected.object_id})" }
    def refute_same(expected, actual, message = nil) = assert_that(!expected.equal?(actual), message) { "Expected #{actual.inspect} (oid=#{actual.object_id}) to not be the same as #{expected.inspect} (oid=#{expected.object_id})" }
    def assert_kind_of(kind, object, message = nil) = assert_that(object.is_a?(kind), message) { "Expected #{object.inspect} to be a kind of #{kind}, not #{object.class}" }
    def refute_kind_of(kind, object, message = nil) = assert_that(!object.is_a?(kind), message) { "Expected #{object.inspect} to not be a kind of #{kind}" }
    def assert_instance_of(kind, object, message = nil) = assert_that(object.instance_of?(kind), message) { "Expected #{object.inspect} to be an instance of #{kind}, not #{object.class}" }
    def refute_instance_of(kind, object, message = nil) = assert_that(!object.instance_of?(kind), message) { "Expected #{object.inspect} to not be an instance of #{kind}" }
    def assert_respond_to(object, name, message = nil) = assert_that(object.respond_to?(name), message) { "Expected #{object.inspect} (#{object.class}) to respond to ##{name}" }
    def refute_respond_to(object, name, message = nil) = assert_that(!object.respond_to?(name), message) { "Expected #{object.inspect} to not respond to #{name}" }
    def assert_empty(object, message = nil) = assert_that(answering(object, :empty?).empty?, message) { "Expected #{object.inspect} to be empty" }
    def refute_empty(object, message = nil) = assert_that(!answering(object, :empty?).empty?, message) { "Expected #{object.inspect} to not be empty" }
    def assert_includes(list, object, message = nil) = assert_that(answering(list, :include?).include?(object), message) { "Expected #{list.inspect} to include #{object.inspect}" }
    def refute_includes(list, object, message = nil) = assert_that(!answering(list, :include?).include?(object), message) { "Expected #{list.inspect} to not include #{object.inspect}" }
    def assert_predicate(object, name, message = nil) = assert_that(answering(object, name).__send__(name), message) { "Expected #{object.inspect} to be #{name}" }
    def refute_predicate(object, name, message = nil) = assert_that(!answering(object, name).__send__(name), message) { "Expected #{object.inspect} to not be #{name}" }

    def assert_operator(left, name, right = (unary = true), message = nil)
      return assert_predicate(left, name) if unary
      assert_that(answering(left, name).__send__(name, right), message) { "Expected #{left.inspect} to be #{name} #{right.inspect}" }
    end

    def refute_operator(left, name, right = (unary = true), message = nil)
      return refute_predicate(left, name) if unary
      assert_that(!answering(left, name).__send__(name, right), message) { "Expected #{left.inspect} to not be #{name} #{right.inspect}" }
    end

    def assert_match(pattern, text, message = nil)
      pattern = Regexp.union(answering(pattern, :=~))
      pattern.match(text).tap { |found| assert_that(found, message) { "Expected #{pattern.inspect} to match #{text.inspect}" } }
    end

    def refute_match(pattern, text, message = nil)
      pattern = Regexp.union(answering(pattern, :=~))
      assert_that(!pattern.match?(text), message) { "Expected #{pattern.inspect} to not match #{text.inspect}" }
    end

    def assert_in_delta(expected, actual, delta = 0.001, message = nil)
      gap = (expected - actual).abs
      assert_that(gap <= delta, message) { "Expected |#{expected} - #{actual}| (#{gap}) to be <= #{delta}" }
    end

    def refute_in_delta(expected, actual, delta = 0.001, message = nil)
      gap = (expected - actual).abs
      assert_that(gap > delta, message) { "Expected |#{expected} - #{actual}| (#{gap}) to not be <= #{delta}" }
    end

    def refute_in_epsilon(expected, actual, epsilon = 0.001, message = nil) = refute_in_delta(expected, actual, [expected.abs, actual.abs].min * epsilon, message)
    def assert_path_exists(path, message = nil) = assert_that(File.exist?(path), message) { "Expected path '#{path}' to exist" }
    def refute_path_exists(path, message = nil) = assert_that(!File.exist?(path), message) { "Expected path '#{path}' to not exist" }

    def assert_pattern
      yield
      pass
    rescue NoMatchingPatternError => error
      flunk error.message
    end

    def refute_pattern
      yield
      flunk "NoMatchingPatternError expected, but nothing was raised."
    rescue NoMatchingPatternError
      pass
    end

    def assert_throws(tag, message = nil)
      thrown, other = true, nil
      value = catch(tag) do
        yield
        thrown = false
      rescue UncaughtThrowError => error
        thrown, other = false, ", not #{error.tag.inspect}"
      end
      assert_that(thrown, message) { "Expected #{tag.inspect} to have been thrown#{other}" }
      value
    end

    def assert_in_epsilon(expected, actual, epsilon = 0.001, message = nil)
      assert_in_delta(expected, actual, [expected.abs, actual.abs].min * epsilon, message)
    end

    def assert_raises(*kinds)
      flunk "assert_raises requires a block to capture errors." unless block_given?
      lead = "#{kinds.pop}.\n" if kinds.last.is_a?(String)
      kinds << StandardError if kinds.empty?
      begin
        yield
      rescue *kinds => error
        pass
        return error
      rescue Assertion, SignalException, SystemExit
        raise
      rescue Exception => error
        flunk exception_details(error, "#{lead}#{kinds.inspect} exception expected, not")
      end
      flunk "#{lead}#{kinds.one? ? kinds.first : kinds} expected but nothing was raised."
    end

    def assert_output(stdout = nil, stderr = nil, &)
      [stdout, stderr].zip(capture_io(&), %w[stdout stderr]) do |expected, actual, name|
        expected.is_a?(Regexp) ? assert_match(expected, actual, "In #{name}") : expected && assert_equal(expected, actual, "In #{name}")
      end
      true
    end

    def assert_silent(&) = assert_output("", "", &)

    def capture_io
      streams = $stdout, $stderr
      $stdout = out = StringIO.new
      $stderr = err = StringIO.new
      yield
      [out.string, err.string]
    ensure
      $stdout, $stderr = streams
    end

    def mu_pp(object) = "#{FailureText.encoding_note(object)}#{object.inspect}"
    def diff(expected, actual) = "#{FailureText.difference("#{mu_pp(expected)}", "#{mu_pp(actual)}", "#{expected.class}")}"
    def exception_details(error, lead) = "#{lead}\nClass: <#{error.class}>\nMessage: <#{error.message.inspect}>\n#{FailureText.frames(error.backtrace, caller(0).size)}"

    private

    def assert_that(result, message, ending = ".")
      return pass if result
      message = message.call if message.is_a?(Proc)
      flunk "#{"#{message}.\n" unless message.to_s.empty?}#{yield}#{ending}"
    end

    def answering(object, name)
      assert_respond_to(object, name)
      object
    end
  end
end
