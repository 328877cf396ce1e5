module Minitest
  class AbstractReporter
    def start = nil
    def prerecord(_suite, _name) = nil
    def record(_result) = nil
    def report = nil
    def passed? = true
  end

  class CompositeReporter < AbstractReporter
    attr_accessor :reporters

    def initialize(*reporters)
      @reporters = reporters
    end

    def <<(reporter) = reporters << reporter
    def start = reporters.each(&:start)
    def prerecord(suite, name) = reporters.each { it.prerecord(suite, name) }
    def record(result) = reporters.each { it.record(result) }
    def report = reporters.each(&:report)
    def passed? = reporters.all?(&:passed?)
  end

  class Reporter < AbstractReporter
    attr_accessor :io, :options

    def initialize(io = $stdout, options = {})
      @io, @options = io, options
    end
  end

  class ProgressReporter < Reporter
    def prerecord(suite, name) = (io.print "#{suite.name}##{name} = " if options[:verbose])
    def record(result) = io.print(options[:verbose] ? format("%.2f s = %s\n", result.time, result.result_code) : result.result_code)
  end

  class StatisticsReporter < Reporter
    attr_reader :total_time

    def start = @started = Time.now
    def record(result) = recorded << result
    def report = @total_time = Time.now - @started
    def results = recorded.reject(&:passed?)
    def count = recorded.size
    def assertions = recorded.sum(&:assertions)
    def failures = recorded.count { it.result_code == "F" }
    def errors = recorded.count { it.result_code == "E" }
    def skips = recorded.count { it.result_code == "S" }
    def passed? = results.all?(&:skipped?)
    private def recorded = @recorded ||= []
  end

  class SummaryReporter < StatisticsReporter
    def start
      super
      io.print "Run options: #{options[:args]}\n\n# Running:\n\n"
    end

    def report
      super
      faults = (options[:verbose] ? results : results.reject(&:skipped?)).map.with_index(1) { |result, number| format("\n%3d) %s", number, result) }
      io.print "#{"\n" unless options[:verbose]}\n#{statistics}\n#{faults.join}\n#{summary}\n"
    end

    def statistics = format("Finished in %.6fs, %.4f runs/s, %.4f assertions/s.", total_time, count / total_time, assertions / total_time)

    def summary
      advice = "\n\nYou have skipped tests. Run with --verbose for details." if skips > 0 && !options[:verbose]
      "#{count} runs, #{assertions} assertions, #{failures} failures, #{errors} errors, #{skips} skips#{advice}"
    end
  end
end
