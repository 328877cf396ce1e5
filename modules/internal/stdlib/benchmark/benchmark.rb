module Benchmark
  class Tms
    CAPTION = "      user     system      total        real\n"
    FORMAT = "%10.6u %10.6y %10.6t %10.6r\n"

    attr_reader :utime, :stime, :cutime, :cstime, :real, :total, :label

    def initialize(utime = 0.0, stime = 0.0, cutime = 0.0, cstime = 0.0, real = 0.0, label = nil)
      @utime, @stime, @cutime, @cstime, @real, @label = utime, stime, cutime, cstime, real, label.to_s
      @total = utime + stime + cutime + cstime
    end

    def +(other) = combine(other) { |a, b| a + b }
    def -(other) = combine(other) { |a, b| a - b }
    def *(other) = combine(other) { |a, b| a * b }
    def /(other) = combine(other) { |a, b| a / b }
    def add(&block) = self + Benchmark.measure(&block)

    def add!(&block)
      initialize(*add(&block).to_a.drop(1), label)
      self
    end

    def format(template = nil, *args)
      times = { "u" => utime, "y" => stime, "U" => cutime, "Y" => cstime, "t" => total }
      text = (template || FORMAT).gsub(/(%[-+.\d]*)([nuyUYtr])/) do
        case $2
        when "n" then "#{$1}s" % label
        when "r" then "(#{$1}f)" % real
        else "#{$1}f" % times[$2]
        end
      end
      template ? text % args : text
    end

    def to_s = format
    def to_a = [label, utime, stime, cutime, cstime, real]
    def to_h = { label:, utime:, stime:, cutime:, cstime:, real: }

    private def combine(other)
      others = Tms === other ? other.to_a.drop(1) : [other] * 5
      Tms.new(*to_a.drop(1).zip(others).map { |a, b| yield a, b })
    end
  end

  CAPTION = Tms::CAPTION
  FORMAT = Tms::FORMAT

  # What bm and bmbm yield: it gathers the blocks' labels and timings.
  class Report
    attr_reader :list

    def initialize
      @list = []
    end

    def item(label = "", *, &block)
      @list << Benchmark.measure(label, &block)
      @list.last
    end
    alias report item
  end

  class Job
    attr_reader :list

    def initialize
      @list = []
    end

    def item(label = "", &block)
      raise ArgumentError, "no block" unless block
      @list << [label.to_s, block]
      self
    end
    alias report item
  end

  module_function

  def realtime
    start = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    yield
    Process.clock_gettime(Process::CLOCK_MONOTONIC) - start
  end

  def ms(&block) = Benchmark.realtime(&block) * 1000

  # A script shares its process with the host, so the time that passed stands
  # for its processor time too.
  def measure(label = "", &block)
    elapsed = Benchmark.realtime(&block)
    Tms.new(elapsed, 0.0, 0.0, 0.0, elapsed, label)
  end

  def benchmark(caption = "", label_width = nil, format = nil, *labels)
    report = Report.new
    results = yield report
    width = [label_width.to_i + 1, *report.list.map { |times| times.label.size }].max
    print " " * width, caption unless caption.empty?
    report.list.each { |times| print times.label.ljust(width), times.format(format) }
    results.grep(Tms).each { |times| print (labels.shift || times.label).ljust(width), times.format(format) } if Array === results
    report.list
  end

  def bm(label_width = 0, *labels, &block) = Benchmark.benchmark(CAPTION, label_width, FORMAT, *labels, &block)

  def bmbm(label_width = 0)
    job = Job.new
    yield job
    width = [label_width, *job.list.map { |label, _| label.size }].max + 1
    round = lambda do
      job.list.map { |label, block| Benchmark.measure(label, &block).tap { |times| print label.ljust(width), times.format } }
    end
    puts "Rehearsal ".ljust(width + CAPTION.size, "-")
    total = round.call.sum(Tms.new).format("total: %tsec")
    print " #{total}\n\n".rjust(width + CAPTION.size + 2, "-"), " " * width, CAPTION
    round.call
  end
end
