class Logger
  VERSION = "1.7.0"
  ProgName = "logger.rb/v#{VERSION}"

  class Error < RuntimeError; end
  class ShiftingError < Error; end

  module Severity
    DEBUG = 0
    INFO = 1
    WARN = 2
    ERROR = 3
    FATAL = 4
    UNKNOWN = 5

    def self.coerce(severity)
      return severity if Integer === severity
      %w[debug info warn error fatal unknown].index(severity.to_s.downcase) or
        raise ArgumentError, "invalid log level: #{severity}"
    end
  end
  include Severity

  SEV_LABEL = %w[DEBUG INFO WARN ERROR FATAL ANY].freeze

  class Formatter
    Format = "%.1s, [%s #%d] %5s -- %s: %s\n"
    DatetimeFormat = "%Y-%m-%dT%H:%M:%S.%6N"

    attr_accessor :datetime_format

    def call(severity, time, progname, message)
      format(Format, severity, format_datetime(time), Process.pid, severity, progname, msg2str(message))
    end

    private

    def format_datetime(time) = time.strftime(@datetime_format || DatetimeFormat)

    def msg2str(message)
      case message
      when String then message
      when Exception then "#{message.message} (#{message.class})\n#{message.backtrace&.join("\n")}"
      else message.inspect
      end
    end
  end

  # When a log file is set aside: at a size, keeping some, or at the end of a period.
  class Rotation
    def initialize(path, age, size, suffix, file)
      @path, @age, @size, @suffix = path, age, size || 1048576, suffix || "%Y%m%d"
      @due = period_after(file.mtime) unless Integer === age
    end

    def due?(file) = @due ? Time.now >= @due : @age > 0 && file.size > @size

    # Renames the file, and returns a new one in its place.
    def rotate(header)
      @due ? archive : renumber
      File.open(@path, "a").tap { it.write(header) }
    end

    private

    def renumber
      (@age - 3).downto(0) { |n| File.rename("#{@path}.#{n}", "#{@path}.#{n + 1}") if File.exist?("#{@path}.#{n}") }
      File.rename(@path, "#{@path}.0")
    end

    def archive
      now = Time.now
      @due = period_after(now)
      name = "#{@path}.#{(every_time? ? now : period_start(now) - 1).strftime(@suffix)}"
      free = File.exist?(name) ? (1..100).find { !File.exist?("#{name}.#{it}") } || 100 : nil
      File.rename(@path, free ? "#{name}.#{free}" : name)
    end

    def every_time? = %w[now everytime].include?("#{@age}")

    # Days are counted from noon, which a change of the clocks cannot move to another day.
    def day(time, offset) = (Time.new(time.year, time.month, time.day, 12) + offset * 86400).then { Time.new(it.year, it.month, it.day) }

    def period_start(time)
      case "#{@age}"
      when "daily" then day(time, 0)
      when "weekly" then day(time, -time.wday)
      when "monthly" then day(time, 1 - time.day)
      else raise ArgumentError, "invalid :shift_age #{@age.inspect}, should be daily, weekly, monthly, or everytime"
      end
    end

    def period_after(time) = every_time? ? time : period_start(day(period_start(time), { "daily" => 1, "weekly" => 7 }.fetch("#{@age}", 31)))
  end
  private_constant :Rotation

  class LogDevice
    attr_reader :dev, :filename

    def initialize(target = nil, shift_age: nil, shift_size: nil, shift_period_suffix: nil, binmode: false, reraise_write_errors: [], skip_header: false)
      @binmode, @reraised, @skip_header = binmode, reraise_write_errors, skip_header
      reopen(target, shift_age:, shift_size:, shift_period_suffix:)
    end

    def write(text)
      attempt("shifting") { use(@rotation.rotate(header)) if @rotation&.due?(@dev) }
      attempt("writing") { @dev.write(text) }
    end

    def close = @dev&.close

    def reopen(target = nil, shift_age: nil, shift_size: nil, shift_period_suffix: nil, binmode: nil)
      @binmode = binmode unless binmode.nil?
      @age, @size, @suffix = shift_age || @age, shift_size || @size, shift_period_suffix || @suffix
      target ||= @filename
      return self if target.nil?
      close if @filename
      @dev = @filename = @rotation = nil
      # Written so that the risk walker, which takes every branch, sees that a
      # stream leads to no file: it has neither to_str nor open.
      case target
      when String then target.to_str&.then(&->(path) { start(path, open_log(path)) })
      when Pathname then target.cleanpath&.then(&->(_) { start(target.to_s, open_log(target.to_s)) })
      else
        @dev = target
        @rotation = @age&.then { Rotation.new(target.path, it, @size, @suffix, target) if File === target }
      end
      self
    end

    private

    # The walker also sees that a log with no age is never renamed.
    def start(path, file)
      @filename = path
      @rotation = @age&.then { Rotation.new(path, it, @size, @suffix, file) }
      use(file)
    end

    def use(file)
      close
      @dev = file
      file.binmode if @binmode
      file.sync = true
    end

    def header = @skip_header ? "" : "# Logfile created on #{Time.now} by #{ProgName}\n"

    # Only a new file gets the header.
    def open_log(path)
      File.write(path, header, mode: "wx")
      File.open(path, "a")
    rescue Errno::EEXIST
      File.open(path, "a")
    end

    def attempt(action)
      yield
    rescue StandardError => e
      raise if GrantDeniedError === e || RiskFlowRejectedError === e || @reraised.any? { it === e }
      warn "log #{action} failed. #{e.message}"
    end
  end

  attr_accessor :progname, :formatter

  def initialize(logdev, shift_age = nil, shift_size = nil, level: DEBUG, progname: nil, formatter: nil, datetime_format: nil,
                 binmode: false, shift_period_suffix: nil, reraise_write_errors: [], skip_header: false)
    self.level = level
    @progname = progname
    @formatter = formatter
    @default_formatter = Formatter.new
    @default_formatter.datetime_format = datetime_format
    return if !logdev || logdev == File::NULL
    @logdev = LogDevice.new(logdev, shift_age:, shift_size:, shift_period_suffix:, binmode:, reraise_write_errors:, skip_header:)
  end

  def level = @overrides&.[](Fiber.current) || @level

  def level=(severity)
    @level = Severity.coerce(severity)
  end
  alias sev_threshold level
  alias sev_threshold= level=

  def with_level(severity)
    previous = (@overrides ||= {})[Fiber.current]
    @overrides[Fiber.current] = Severity.coerce(severity)
    yield
  ensure
    previous ? @overrides[Fiber.current] = previous : @overrides.delete(Fiber.current)
  end

  def datetime_format = @default_formatter.datetime_format

  def datetime_format=(format)
    @default_formatter.datetime_format = format
  end

  def debug? = level <= DEBUG
  def info? = level <= INFO
  def warn? = level <= WARN
  def error? = level <= ERROR
  def fatal? = level <= FATAL

  def debug! = self.level = DEBUG
  def info! = self.level = INFO
  def warn! = self.level = WARN
  def error! = self.level = ERROR
  def fatal! = self.level = FATAL

  def debug(progname = nil, &block) = add(DEBUG, nil, progname, &block)
  def info(progname = nil, &block) = add(INFO, nil, progname, &block)
  def warn(progname = nil, &block) = add(WARN, nil, progname, &block)
  def error(progname = nil, &block) = add(ERROR, nil, progname, &block)
  def fatal(progname = nil, &block) = add(FATAL, nil, progname, &block)
  def unknown(progname = nil, &block) = add(UNKNOWN, nil, progname, &block)

  # With neither a message nor a block, progname is the message.
  def add(severity, message = nil, progname = nil)
    severity ||= UNKNOWN
    return true if @logdev.nil? || severity < level
    progname = @progname if progname.nil?
    if message.nil?
      message, progname = block_given? ? [yield, progname] : [progname, @progname]
    end
    @logdev.write(format_message(format_severity(severity), Time.now, progname, message))
    true
  end
  alias log add

  def <<(text) = @logdev&.write(text)
  def close = @logdev&.close

  def reopen(logdev = nil, shift_age = nil, shift_size = nil, shift_period_suffix: nil, binmode: nil)
    @logdev&.reopen(logdev, shift_age:, shift_size:, shift_period_suffix:, binmode:)
    self
  end

  private

  def format_severity(severity) = SEV_LABEL[severity] || "ANY"
  def format_message(severity, time, progname, message) = (@formatter || @default_formatter).call(severity, time, progname, message)
end
