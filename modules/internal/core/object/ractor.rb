# A ractor is a thread that is sent copies of whatever is not shareable.
class Ractor
  class ClosedError < StopIteration; end

  class RemoteError < Error
    attr_accessor :ractor
  end

  class Port
    def self.__new__ = allocate.__open__

    def __open__
      @queue = Queue.new
      self
    end

    def send(message, move: false)
      raise ClosedError, "The port was already closed" if closed?
      @queue << [move ? message : Ractor.__copy__(message)]
      self
    end
    alias << send

    def receive = (@queue.pop || raise(ClosedError, "The port was already closed")).first
    def close = tap { @queue.close }
    def closed? = @queue.closed?
    def __ready__ = !@queue.empty?
  end

  class << self
    def __new__(*arguments, name: nil, &block)
      raise ArgumentError, "must be called with a block" unless block
      allocate.__start__(name, __copy__(arguments), block)
    end

    def current = Thread.current.thread_variable_get(:__ractor__) || main
    def main? = current.equal?(main)
    def count = 1 + __running__.size
    def receive = current.default_port.receive
    alias recv receive
    def [](key) = current[key]

    def []=(key, value)
      current[key] = value
    end

    def store_if_absent(key) = self[key] ||= yield
    def __running__ = @running ||= []

    def select(*sources)
      raise ArgumentError, "specify at least one Ractor::Port or Ractor" if sources.empty?
      sleep 0.001 until (ready = sources.find(&:__ready__))
      [ready, Port === ready ? ready.receive : ready.value]
    end

    def __copy__(value, copies = {}.compare_by_identity)
      return value if Ractor === value || Port === value || shareable?(value)
      return copies[value] if copies.key?(value)
      copy = copies[value] = value.dup
      case value
      when Array then copy.map! { __copy__(it, copies) }
      when Hash then copy.transform_values! { __copy__(it, copies) }
      when Struct then value.each_pair { |name, member| copy[name] = __copy__(member, copies) }
      end
      value.instance_variables.each { copy.instance_variable_set(it, __copy__(value.instance_variable_get(it), copies)) } unless copy.frozen?
      copy
    end
  end

  attr_reader :name

  def __start__(name, arguments, block)
    @name = name
    Ractor.__running__ << self
    @thread = Thread.new do
      Thread.current.thread_variable_set(:__ractor__, self)
      @value = instance_exec(*arguments, &block)
    rescue StandardError => e
      @failure = e
    ensure
      default_port.close
      Ractor.__running__.delete(self)
    end
    self
  end

  def __ready__ = !@thread.alive?
  def default_port = @default_port ||= Port.__new__
  def send(message, move: false) = tap { default_port.send(message, move:) }
  alias << send

  def join
    @thread.join
    raise RemoteError.new("thrown by remote Ractor.").tap { it.ractor = self }, cause: @failure if @failure
    self
  end

  def value
    join
    @value
  end

  private

  def receive = default_port.receive
  alias recv receive
end
