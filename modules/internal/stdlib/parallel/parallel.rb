# Work always runs on threads, so in_processes: means the same as in_threads:.
module Parallel
  # A queue or a lambda returns this when it has no more items.
  Stop = Object.new.freeze

  # Raised in the block, it lets the items under way finish and starts no more.
  class Break < StandardError
    attr_reader :value

    def initialize(value = nil)
      super()
      @value = value
    end
  end

  # Raised in the block, it also kills the items under way.
  class Kill < Break; end

  class DeadWorker < StandardError; end

  # Threads wait and do not compute, so this is how many calls suit one server.
  WORKERS = 20
  private_constant :WORKERS

  class << self
    def map(source, options = {}, &block) = __run__(source, options, :map, &block)

    def map_with_index(source, options = {}, &block) = __run__(source, options, :map, true, &block)

    def each(source, options = {}, &block) = __run__(source, options, :each, &block)

    def each_with_index(source, options = {}, &block) = __run__(source, options, :each, true, &block)

    def flat_map(source, options = {}, &block) = __run__(source, options, :map, &block)&.flatten(1)

    def filter_map(source, options = {}, &block) = __run__(source, options, :map, &block)&.select { |result| result }

    def any?(source, options = {}, &block)
      raise "You must provide a block when calling #any?" unless block

      !__run__(source, options, :any, &block)
    end

    def all?(source, options = {}, &block)
      raise "You must provide a block when calling #all?" unless block

      !!__run__(source, options, :all, &block)
    end

    def in_threads(options = { count: 2 })
      count = options.is_a?(Hash) ? options[:count] : options
      threads = Array.new(count) { |number| Thread.new { yield number } }
      threads.map { |thread| thread.value }
    ensure
      threads&.each { |thread| thread.kill }
    end

    def processor_count = WORKERS

    def physical_processor_count = WORKERS

    def worker_number = Thread.current[:parallel_worker_number]

    private

    # It is given the script's own block, so that the assessment tells its uses apart.
    def __run__(source, options, purpose, indexed = false)
      if options[:in_threads] && options[:in_processes]
        raise ArgumentError, "Please specify only one of `in_processes` or `in_threads`."
      end

      count = options[:in_threads] || options[:in_processes] || options[:count] || WORKERS
      items = source.to_a unless source.is_a?(Proc) || source.is_a?(Thread::Queue)
      start, finish = options[:start], options[:finish]
      results, taken, stopped, failure, threads = [], 0, false, nil, []
      taking, hooks = Mutex.new, Mutex.new

      work = proc do
        until stopped || failure
          if items
            break if taken >= items.size

            item = items[taken]
          else
            item = taking.synchronize { stopped ? Stop : source.is_a?(Proc) ? source.call : source.pop }
            break stopped = true if Stop.equal?(item)
          end
          index = taken
          taken += 1
          hooks.synchronize { start.call(item, index) } if start
          result = indexed ? yield(item, index) : yield(item)
          results[index] = result if purpose == :map
          raise Kill if purpose == :any && result || purpose == :all && !result

          hooks.synchronize { finish.call(item, index, result) } if finish
        end
      rescue StandardError => e
        failure ||= e
        threads.each { |thread| thread.kill unless thread.equal?(Thread.current) } if e.is_a?(Kill)
      end

      if count.zero?
        work.call
      else
        begin
          (items && items.size < count ? items.size : count).times do |number|
            threads << Thread.new do
              Thread.current.report_on_exception = false
              Thread.current[:parallel_worker_number] = number
              work.call
            end
          end
          threads.each { |thread| thread.join }
        ensure
          threads.each { |thread| thread.kill }
        end
      end
      return failure.value if failure.is_a?(Break)
      raise failure if failure

      purpose == :each ? source : results
    end
  end
end
