module Minitest
  VERSION = "6.0.0"

  class Runnable
    RUNNABLES = []
    private_constant :RUNNABLES

    attr_accessor :name, :failures, :time

    def self.runnables = RUNNABLES
    def self.methods_matching(pattern) = public_instance_methods.grep(pattern).map(&:to_s)
    def self.run_order = :random

    def self.run(suite, name, reporter)
      reporter.prerecord(suite, name)
      reporter.record(suite.new(name).run)
    end

    def self.run_suite(reporter, options = {})
      fits = ->(filter, name) { [name, "#{self}##{name}"].any?(String === filter && filter.match?(%r{\A/.*/\z}) ? Regexp.new(filter[1..-2]) : filter) }
      names = runnable_methods.select { (!options[:include] || fits[options[:include], it]) && !(options[:exclude] && fits[options[:exclude], it]) }
      names.each { Runnable.run(self, it, reporter) }
    end

    def initialize(name)
      @name, @failures = name, []
    end

    def failure = failures.first
    def passed? = failure.nil?
    def skipped? = failure && Skip === failure
    def error? = failures.any?(UnexpectedError)
    def result_code = failure ? failure.result_code : "."
    def location = "#{class_name}##{name}#{" [#{failure.location}]" unless passed? || error?}"
  end

  class Result < Runnable
    attr_accessor :klass, :assertions, :source_location
    alias class_name klass

    def self.from(test)
      result = new(test.name)
      result.klass, result.assertions, result.failures, result.time = test.class.name, test.assertions, test.failures.dup, test.time
      result.source_location = test.respond_to?(test.name) && test.class.instance_method(test.name).source_location || ["unknown", -1]
      result
    end

    def to_s = passed? ? location : failures.map { "#{it.result_label}:\n#{location}:\n#{it.message}\n" }.join("\n")
  end

  def Runnable.inherited(suite)
    runnables << suite
    super
  end

  class Test < Runnable
    include Assertions

    def self.i_suck_and_my_tests_are_order_dependent! = define_singleton_method(:run_order) { :alpha }
    def self.parallelize_me! = nil
    def self.make_my_diffs_pretty! = nil

    # Without a seed, tests keep the order of their names.
    def self.runnable_methods
      names = methods_matching(/\Atest_/).sort
      return names unless Minitest.seed && run_order == :random
      srand(Minitest.seed)
      names.shuffle
    end

    def class_name = self.class.name
    def before_setup = nil
    def setup = nil
    def after_setup = nil
    def before_teardown = nil
    def teardown = nil
    def after_teardown = nil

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
      self.time = Time.now - started
      Result.from(self)
    end

    private

    def noting_failure
      yield
    rescue Assertion => error
      failures << error
    rescue StandardError, ScriptError, SystemStackError => error
      failures << UnexpectedError.new(error)
    end
  end

  class << self
    attr_accessor :seed

    def autorun
      @autorun ||= at_exit do
        exit(false) if !@ran && ($!.nil? || $!.is_a?(SystemExit) && $!.success?) && !run_pending(ARGV)
      end
    end

    # Runs now the tests that autorun would run at the end.
    def run_pending(arguments)
      @ran = true
      passed = run(arguments)
      @after_run&.each(&:call)
      Runnable.runnables.clear
      passed
    end

    def after_run(&block) = (@after_run ||= []).unshift(block)
    def filter_backtrace(places) = (places || ["No backtrace"]).drop_while { it.match?(/:in '(?:Minitest|Kernel#)/) }.take_while { !it.match?(/:in 'Minitest/) }

    def run(arguments = [])
      options = process_args(arguments)
      self.seed = options[:seed] || seed
      reporter = CompositeReporter.new(SummaryReporter.new($stdout, options), ProgressReporter.new($stdout, options))
      reporter.start
      srand(seed) if seed
      (seed ? Runnable.runnables.shuffle : Runnable.runnables).each { it.run_suite(reporter, options) }
      reporter.report
      reporter.passed?
    end

    def process_args(arguments = [])
      words = arguments.flat_map { it.start_with?("--") ? it.split("=", 2) : it }
      after = ->(*flags) { words.index { flags.include?(it) }&.then { words[it + 1] } }
      chosen = after["-s", "--seed"]&.to_i
      { seed: chosen, verbose: words.intersect?(%w[-v --verbose]), include: after["-n", "--name", "-i", "--include"], exclude: after["-e", "--exclude"],
        args: [*arguments, *("--seed #{seed.to_i}" unless chosen)].join(" ") }
    end
  end
end
