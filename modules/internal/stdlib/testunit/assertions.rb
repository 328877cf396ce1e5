module Test
  module Unit
    class AssertionFailedError < StandardError; end
    class OmittedError < StandardError; end
    class PendedError < StandardError; end

    module Assertions
      def assert_block(message = "assert_block failed.")
        add_assertion
        raise AssertionFailedError, "#{message}" unless yield
      end

      def assert(value = (absent = true), message = nil) = _check(absent ? value = yield : value, message) { "<#{_show(value)}> is not true." }
      def refute(value, message = nil) = _check(!value, message) { "<#{_show(value)}> is neither nil or false." }
      def flunk(message = "Flunked") = _check(false, message) { nil }
      def assert_equal(expected, actual, message = nil) = _check(expected == actual, message) { _difference(expected, actual) }
      def assert_not_equal(expected, actual, message = nil) = _check(expected != actual, message) { "<#{_show(expected)}> was expected to be != to\n<#{_show(actual)}>." }
      def assert_true(value, message = nil) = _check(true == value, message) { "<true> expected but was\n<#{_show(value)}>" }
      def assert_false(value, message = nil) = _check(false == value, message) { "<false> expected but was\n<#{_show(value)}>" }
      def assert_boolean(value, message = nil) = _check(value == true || value == false, message) { "<true> or <false> expected but was\n<#{_show(value)}>" }
      def assert_nil(value, message = nil) = _check(value.nil?, message) { "<#{_show(value)}> was expected to be nil." }
      def assert_not_nil(value, message = nil) = _check(!value.nil?, message) { "<nil> was expected to not be nil." }
      def assert_same(expected, actual, message = nil) = _check(expected.equal?(actual), message) { "<#{_show(expected)}> was expected to be equal? to\n<#{_show(actual)}>." }
      def assert_not_same(expected, actual, message = nil) = _check(!expected.equal?(actual), message) { "<#{_show(expected)}> was expected to not be equal? to\n<#{_show(actual)}>." }
      def assert_empty(value, message = nil) = _check(value.empty?, message) { "<#{_show(value)}> was expected to be empty." }
      def assert_not_empty(value, message = nil) = _check(!value.empty?, message) { "<#{_show(value)}> was expected to not be empty." }
      def assert_include(list, value, message = nil) = _check(list.include?(value), message) { "<#{_show(list)}> was expected to include\n<#{_show(value)}>." }
      def assert_not_include(list, value, message = nil) = _check(!list.include?(value), message) { "<#{_show(list)}> was expected to not include\n<#{_show(value)}>." }
      def assert_match(pattern, text, message = nil) = _check(Regexp.union(pattern).match?(text), message) { "<#{Regexp.union(pattern).inspect}> was expected to be =~\n<#{_show(text)}>." }
      def assert_not_match(pattern, text, message = nil) = _check(!Regexp.union(pattern).match?(text), message) { "<#{Regexp.union(pattern).inspect}> was expected to not match\n<#{_show(text)}>." }
      def assert_kind_of(kind, value, message = nil) = _check([kind].flatten.any? { value.is_a?(it) }, message) { "<#{_show(value)}> was expected to be kind_of?\n<#{kind}> but was\n<#{value.class}>." }
      def assert_not_kind_of(kind, value, message = nil) = _check([kind].flatten.none? { value.is_a?(it) }, message) { "<#{_show(value)}> was expected to not be kind_of?\n<#{kind}> but was." }
      def assert_instance_of(kind, value, message = nil) = _check([kind].flatten.include?(value.class), message) { "<#{_show(value)}> was expected to be instance_of?\n<#{kind}> but was\n<#{value.class}>." }
      def assert_not_instance_of(kind, value, message = nil) = _check(![kind].flatten.include?(value.class), message) { "<#{_show(value)}> was expected to not be instance_of?\n<#{kind}> but was." }
      def assert_respond_to(value, name, message = nil) = _check(value.respond_to?(name), message) { "<#{_show(value)}>.respond_to?(#{name.inspect}) expected\n(Class: <#{value.class}>)" }
      def assert_not_respond_to(value, name, message = nil) = _check(!value.respond_to?(name), message) { "!<#{_show(value)}>.respond_to?(#{name.inspect}) expected\n(Class: <#{value.class}>)" }
      def assert_predicate(value, name, message = nil) = _check(value.public_send(name), message) { "<#{_show(value)}>.#{name} is true value expected but was\n<false>" }
      def assert_not_predicate(value, name, message = nil) = _check(!value.public_send(name), message) { "<#{_show(value)}>.#{name} is false value expected but was\n<true>" }
      def assert_operator(left, name, right, message = nil) = _check(left.public_send(name, right), message) { "<#{_show(left)}> was expected to be\n#{name}\n<#{_show(right)}>." }
      def assert_not_operator(left, name, right, message = nil) = _check(!left.public_send(name, right), message) { "<#{_show(left)}> was expected to not be\n#{name}\n<#{_show(right)}>." }
      def assert_compare(left, name, right, message = nil) = assert_operator(left, name, right, message)
      def assert_all(list, message = nil, &) = _check(list.all?(&), message) { "<#{_show(list)}> was expected to be all true values with the given block." }
      def assert_path_exist(path, message = nil) = _check(File.exist?(path), message) { "<#{path.inspect}> was expected to exist" }
      def assert_path_not_exist(path, message = nil) = _check(!File.exist?(path), message) { "<#{path.inspect}> was expected to not exist" }
      def assert_in_epsilon(expected, actual, epsilon = 0.001, message = nil) = assert_in_delta(expected, actual, expected.zero? ? epsilon**2 : expected.abs * epsilon, message)

      def assert_in_delta(expected, actual, delta = 0.001, message = nil)
        _check((expected - actual).abs <= delta, message) { "<#{_show(expected)}> -/+ <#{delta}> was expected to include\n<#{_show(actual)}>." }
      end

      def assert_not_in_delta(expected, actual, delta = 0.001, message = nil)
        _check((expected - actual).abs > delta, message) { "<#{_show(expected)}> -/+ <#{delta}> was expected to not include\n<#{_show(actual)}>." }
      end

      # A class must be the error's own, a module among its ancestors, and an error its equal.
      def assert_raise(*kinds, &block)
        _check_raised(kinds, block) { |kind, error| Class === kind ? error.instance_of?(kind) : Module === kind ? kind === error : kind.class == error.class && kind.message == error.message }
      end

      def assert_raise_kind_of(*kinds, &block) = _check_raised(kinds, block) { |kind, error| kind === error }
      def assert_raise_message(expected, message = nil, &) = assert_raise_with_message(Exception, expected, message, &)

      def assert_raise_with_message(kind, expected, message = nil, &block)
        error = _raised_by(block)
        _check(kind === error && expected === error.message, message) { "<#{kind}>(<#{_show(expected)}>) was expected but was\n<#{error.inspect}>." }
        error
      end

      def assert_nothing_raised(*kinds)
        message = kinds.pop if String === kinds.last
        result = nil
        error = _raised_by(proc { result = yield })
        raise error if AssertionFailedError === error || error && !kinds.empty? && kinds.none? { it === error }
        _check(error.nil?, message) { "Exception raised:\n#{error.class}(<#{error.message}>)" }
        result
      end

      def assert_throw(tag, message = nil)
        thrown = true
        catch(tag) { thrown = yield && false }
        _check(thrown, message) { "<#{tag.inspect}> should have been thrown." }
      end

      alias assert_raises assert_raise
      alias assert_throws assert_throw
      alias assert_includes assert_include
      alias assert_not_includes assert_not_include
      alias assert_no_match assert_not_match
      alias refute_equal assert_not_equal
      alias refute_nil assert_not_nil
      alias refute_same assert_not_same
      alias refute_empty assert_not_empty
      alias refute_includes assert_not_include
      alias refute_match assert_not_match
      alias refute_kind_of assert_not_kind_of
      alias refute_instance_of assert_not_instance_of
      alias refute_respond_to assert_not_respond_to
      alias refute_predicate assert_not_predicate
      alias refute_operator assert_not_operator
      alias refute_in_delta assert_not_in_delta

      private

      def add_assertion = nil

      # A test case may define any plain name, so these start with an underscore.
      def _check(passed, message)
        add_assertion
        return if passed
        message = "#{Proc === message ? message.call : message}"
        raise AssertionFailedError, [(message.sub(/(?<!\.)\z/, ".") unless message.empty?), yield].compact.join("\n")
      end

      def _show(value) = "#{Shown.text(value)}"

      def _difference(expected, actual)
        pair = [expected, actual]
        encodings = pair.all? { String === it || Symbol === it || Regexp === it } ? pair.map { it.encoding.name }.uniq : []
        old, new = pair.map.with_index { |value, i| "<#{_show(value)}>#{"(#{encodings[i].inspect})" if encodings.size == 2}" }
        texts = pair.all?(String) && encodings.one? && pair.all?(&:valid_encoding?) ? pair : pair.map { _show(it) }
        "#{old} expected but was\n#{new}.#{Diff.report(*texts)}"
      end

      def _raised_by(block)
        block.call
        nil
      rescue Exception => e
        e
      end

      def _check_raised(kinds, block)
        message = kinds.pop if String === kinds.last
        error, wanted = _raised_by(block), kinds.one? ? kinds[0].inspect : kinds.inspect
        _check(error && (kinds.empty? || kinds.any? { yield it, error }), message) do
          error ? "<#{wanted}> exception expected but was\n<#{error.class}(<#{error.message}>)>." : "<#{wanted}> exception was expected but none was thrown."
        end
        error
      end
    end
  end
end
