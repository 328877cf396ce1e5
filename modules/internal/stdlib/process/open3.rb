module Open3
  # A program that runs, to its end, when its output or status is first wanted.
  # Its input is whatever has been written by then.
  class Child
    attr_reader :input

    def initialize(&run)
      @run = run
      @input = StringIO.new
    end

    def results = @results ||= @run.call(@input.string)
    def value = results.last
    def pid = value.pid
    def alive? = false

    def join(_limit = nil)
      results
      self
    end

    def session(outputs)
      streams = [input, *Array.new(outputs) { |index| Output.new(self, index) }, self]
      return streams unless block_given?

      result = yield(*streams)
      join
      result
    end
  end

  # One of a child's outputs.
  class Output
    include Enumerable

    def initialize(child, index)
      @child = child
      @index = index
    end

    def read(...) = stream.read(...)
    def readpartial(...) = stream.readpartial(...)
    def gets(...) = stream.gets(...)
    def readline(...) = stream.readline(...)
    def readlines(...) = stream.readlines(...)
    def each_line(...) = stream.each_line(...)
    def each(...) = stream.each_line(...)
    def eof? = stream.eof?
    def close = nil

    private def stream = @stream ||= StringIO.new(@child.results[@index])
  end

  private_constant :Child, :Output

  def popen3(*command, **options, &block)
    Child.new { |input| Open3.capture3(*command, stdin_data: input, **options) }.session(2, &block)
  end

  def popen2(*command, **options, &block)
    Child.new { |input| Open3.capture2(*command, stdin_data: input, **options) }.session(1, &block)
  end

  def popen2e(*command, **options, &block)
    Child.new { |input| Open3.capture2e(*command, stdin_data: input, **options) }.session(1, &block)
  end

  module_function :popen3, :popen2, :popen2e
end
