module Minitest
  VERSION = "6.0.0"

  class Runnable
    def self.runnables = subclasses.reverse.flat_map { [it, *it.runnables] }
  end

  class Test < Runnable
    include Assertions
    attr_reader :name, :failure, :time

    def self.runnable_methods = public_instance_methods.grep(/\Atest_/).map(&:to_s).sort
    def self.i_suck_and_my_tests_are_order_dependent! = nil
    def self.parallelize_me! = nil
    def self.make_my_diffs_pretty! = nil

    def initialize(name)
      @name = name
    end

    def setup = nil
    def teardown = nil
    def before_setup = nil
    def after_setup = nil
    def before_teardown = nil
    def after_teardown = nil
    def failures = [failure].compact
    def klass = self.class.name
    def passed? = failure.nil?
    def skipped? = failure.is_a?(Skip)
    def error? = !passed? && !failure.is_a?(Assertion)
    def result_code = passed? ? "." : skipped? ? "S" : error? ? "E" : "F"

    def run
      started = Time.now
      noting_failure do
        before_setup
        setup
        after_setup
        __send__(name)
      end
      noting_failure { before_teardown }
      noting_failure { teardown }
      noting_failure { after_teardown }
      @time = Time.now - started
      self
    end

    private

    def noting_failure
      yield
    rescue Assertion, StandardError, ScriptError, SystemStackError => error
      @failure ||= error
    end
  end

  class << self
    attr_accessor :seed

    def autorun
      @autorun ||= at_exit { exit(false) if ($!.nil? || $!.is_a?(SystemExit) && $!.success?) && !run }
    end

    def after_run(&block) = (@after_run ||= []).unshift(block)

    def run(_arguments = [])
      out, started = $stdout, Time.now
      out.print "Run options: --seed #{seed.to_i}\n\n# Running:\n\n"
      tests = Test.runnables.flat_map do |suite|
        suite.runnable_methods.map { |name| suite.new(name).run.tap { out.print it.result_code } }
      end
      out.print report(tests, Time.now - started)
      @after_run&.each(&:call)
      tests.all? { it.passed? || it.skipped? }
    end

    private

    def report(tests, seconds)
      codes, assertions = tests.map(&:result_code), tests.sum(&:assertions)
      faults = tests.reject { it.passed? || it.skipped? }.map.with_index(1) { |one, number| format("\n%3d) %s\n", number, fault(one)) }
      format("\n\nFinished in %.6fs, %.4f runs/s, %.4f assertions/s.\n", seconds, tests.size / seconds, assertions / seconds) + faults.join +
        "\n#{tests.size} runs, #{assertions} assertions, #{codes.count("F")} failures, #{codes.count("E")} errors, #{codes.count("S")} skips\n"
    end

    def fault(one)
      error, title = one.failure, "#{one.class}##{one.name}"
      places = error.backtrace.grep_v(/:in '(?:Minitest|Kernel#)/)
      return "Failure:\n#{title} [#{places.first.to_s.sub(/:in .*/, "")}]:\n#{error.message}" unless one.error?
      "Error:\n#{title}:\n#{error.class}: #{error.message}#{places.map { "\n    #{it}" }.join}"
    end
  end
end
