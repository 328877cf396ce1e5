module Test
  module Unit
    # What went otherwise than well in a test: a Failure, Error, Pending, Omission or Notification.
    class Fault
      attr_reader :label, :test_name, :exception

      def initialize(label, test_name, exception)
        @label, @test_name, @exception = label, test_name, exception
      end

      def message = label == "Error" ? "#{exception.class}: #{exception.message}" : exception.message
      def location = (exception.backtrace || []).grep_v(/:in '(?:Test::Unit|Kernel#)/)
      def single_character_display = label[0]
      def short_display = "#{test_name}: #{message.lines.first&.chomp}"

      def long_display
        case label
        when "Failure" then ["Failure: #{test_name}", *location, message]
        when "Error", "Pending" then ["#{label}: #{test_name}: #{message}", *location]
        else ["#{label}: #{message} [#{test_name}]", *location]
        end.join("\n")
      end
      alias to_s long_display
    end

    class TestResult
      attr_reader :run_count, :pass_count, :assertion_count, :faults

      def initialize
        @run_count, @pass_count, @assertion_count, @faults = 0, 0, 0, []
      end

      def add_run = @run_count += 1
      def add_pass = @pass_count += 1
      def add_assertion = @assertion_count += 1
      def failures = faults.select { it.label == "Failure" }
      def errors = faults.select { it.label == "Error" }
      def pendings = faults.select { it.label == "Pending" }
      def omissions = faults.select { it.label == "Omission" }
      def notifications = faults.select { it.label == "Notification" }
      def failure_count = failures.size
      def error_count = errors.size
      def pending_count = pendings.size
      def omission_count = omissions.size
      def notification_count = notifications.size
      def passed? = failure_count + error_count + pending_count == 0
      def pass_percentage = run_count == omission_count ? 0 : 100.0 * pass_count / (run_count - omission_count)

      def summary
        "#{run_count} tests, #{assertion_count} assertions, #{failure_count} failures, #{error_count} errors, " \
          "#{pending_count} pendings, #{omission_count} omissions, #{notification_count} notifications"
      end
      alias to_s summary
    end

    class TestSuite
      STARTED = "Test::Unit::TestSuite::STARTED"
      FINISHED = "Test::Unit::TestSuite::FINISHED"
      attr_reader :name, :tests

      def initialize(name = "Unnamed TestSuite", test_case = nil)
        @name, @test_case, @tests = name, test_case, []
      end

      def <<(test) = tap { @tests << test }
      def size = @tests.sum(&:size)
      def empty? = size == 0
      def to_s = name

      def run(result, &progress)
        progress&.call(STARTED, name)
        @test_case&.startup
        @tests.each { it.run(result, &progress) }
        @test_case&.shutdown
        progress&.call(FINISHED, name)
      end
    end

    class TestCase
      include Assertions

      STARTED = "Test::Unit::TestCase::STARTED"
      FINISHED = "Test::Unit::TestCase::FINISHED"
      attr_reader :method_name, :data, :data_label

      class << self
        attr_writer :test_order

        def name = @title || super
        def startup = nil
        def shutdown = nil
        def test_order = @test_order || (self == TestCase ? :alphabetic : superclass.test_order)
        def test(title, &body) = define_method("test: #{title}", &body)
        def description(_text) = nil
        def setup(&hook) = hooks << [:setup, hook]
        def teardown(&hook) = hooks << [:teardown, hook]
        def hooks = @hooks ||= []
        def hooks_for(kind) = (self == TestCase ? [] : superclass.hooks_for(kind)) + hooks.select { it[0] == kind }.map(&:last)

        def sub_test_case(title, &body)
          title = "#{name}::#{title}"
          Class.new(self) { @title = title }.tap { it.class_eval(&body) }
        end

        # Gives the next test its data: a label and a value, or a hash of them.
        def data(*pair) = (@next_data ||= {}).merge!(pair.size == 2 ? [pair].to_h : pair[0] || yield)

        def method_added(method)
          super
          (@defined ||= {})["#{method}"], @next_data = @next_data, nil
        end

        def suite
          shared = (ancestors - superclass.ancestors - [self]).flat_map { it.public_instance_methods(false) }.map(&:to_s)
          names = (shared | (@defined || {}).keys).select { it.match?(/\Atest./) && public_method_defined?(it) }
          names = test_order == :defined ? names : test_order == :random ? names.shuffle : names.sort
          names.each_with_object(TestSuite.new(name, self)) do |method, suite|
            (@defined&.[](method) || [[]]).each { |label, value| suite << new(method, label, value) }
          end
        end
      end

      def initialize(method_name, data_label = nil, data = nil)
        @method_name, @data_label, @data = "#{method_name}", data_label, data
      end

      def name = "#{method_name}#{"[#{data_label}]" if data_label}(#{self.class.name})"
      def size = 1
      def setup = nil
      def cleanup = nil
      def teardown = nil
      def passed? = !@_faulted
      def omit(message = "omitted.") = raise(OmittedError, message)
      def omit_if(condition, *message) = (omit(*message) if condition)
      def omit_unless(condition, *message) = omit_if(!condition, *message)
      def notify(message) = @_result.faults << Fault.new("Notification", name, StandardError.new(message))

      def pend(message = "pended.", &block)
        flunk("Pending block should not be passed: #{message}") if block && !_raised_by(block)
        raise PendedError, message
      end

      def run(result, &progress)
        @_result = result
        progress&.call(STARTED, name)
        _noting_fault do
          setup
          self.class.hooks_for(:setup).each { instance_exec(&it) }
          test = "test#{method_name.delete_prefix("test")}"
          data_label && method(test).arity != 0 ? public_send(test, data) : public_send(test)
          cleanup
          result.add_pass
        end
        self.class.hooks_for(:teardown).reverse_each { |hook| _noting_fault { instance_exec(&hook) } }
        _noting_fault { teardown }
        result.add_run
        progress&.call(FINISHED, name)
      end

      private

      def add_assertion = @_result&.add_assertion

      def _noting_fault
        yield
      rescue StandardError, ScriptError, SystemStackError => e
        @_faulted = true
        label = { AssertionFailedError => "Failure", OmittedError => "Omission", PendedError => "Pending" }.fetch(e.class, "Error")
        @_result.faults << Fault.new(label, name, e)
      end
    end

    module UI
      SILENT, PROGRESS_ONLY, IMPORTANT_FAULTS_ONLY, NORMAL, VERBOSE = 0, 1, 2, 3, 4

      module Console
        class TestRunner
          def self.run(suite, options = {}) = new(suite, options).start

          def initialize(suite, options = {})
            @suite, @output, @silent = TestSuite === suite ? suite : suite.suite, options[:output] || $stdout, options[:output_level] == SILENT
          end

          def start
            result, started, rule = TestResult.new, Time.now, "=" * 79
            say "Loaded suite #{@suite}", "Started"
            @suite.run(result)
            result.faults.each { say it.single_character_display, rule, it.long_display, rule }
            seconds, rule = Time.now - started, "-" * 79
            say "Finished in #{seconds} seconds.", rule, result.summary, format("%g%% passed", result.pass_percentage), rule
            say format("%.2f tests/s, %.2f assertions/s", result.run_count / seconds, result.assertion_count / seconds)
            result
          end

          private def say(*lines) = (@output.puts(lines) unless @silent)
        end
      end
    end

    module AutoRunner
      class << self
        attr_writer :need_auto_run

        def need_auto_run? = @need_auto_run != false
        def install = at_exit { exit(false) if need_auto_run? && ($!.nil? || SystemExit === $! && $!.success?) && !run }

        def run(*)
          @need_auto_run = false
          suite = TestSuite.new($0.delete_suffix(".rb"))
          cases(TestCase).map(&:suite).reject(&:empty?).each { suite << it }
          suite.empty? || UI::Console::TestRunner.run(suite).passed?
        end

        private def cases(base) = base.subclasses.sort_by { "#{it.name}" }.flat_map { [it, *cases(it)] }
      end
    end
  end
end
