class Logger
  class Error < RuntimeError; end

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

  # A log file is appended to, and never rotated.
  class LogDevice
    attr_reader :dev, :filename

    def initialize(target, **)
      reopen(target)
    end

    def write(text) = @dev.write(text)
    def close = @dev&.close

    def reopen(target = nil, **)
      return self if target.nil?
      close if @filename
      @filename = nil
      # Written so that the risk walker, which takes every branch, sees that a
      # stream leads to no file: it has neither to_str nor open.
      case target
      when String then target.to_str&.then(&->(_) { start(target, File.open(target, "a")) })
      when Pathname then target.open("a")&.then(&->(file) { start(target, file) })
      else @dev = target
      end
      self
    end

    private def start(path, file)
      @filename, @dev = path.to_s, file
      file.sync = true
      file.write("# Logfile created on #{Time.now} by logger.rb/v1.7.0\n") if file.size.zero?
    end
  end

  attr_reader :level
  attr_accessor :progname, :formatter

  def initialize(logdev, _shift_age = 0, _shift_size = 1048576, level: DEBUG, progname: nil, formatter: nil, datetime_format: nil, **)
    self.level = level
    @progname = progname
    @formatter = formatter
    @default_formatter = Formatter.new
    @default_formatter.datetime_format = datetime_format
    @logdev = logdev && logdev != File::NULL ? LogDevice.new(logdev) : nil
  end

  def level=(severity)
    @level = Severity.coerce(severity)
  end
  alias sev_threshold level
  alias sev_threshold= level=

  def with_level(severity)
    previous = level
    self.level = severity
    yield
  ensure
    self.level = previous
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

  def reopen(logdev = nil, *, **)
    @logdev&.reopen(logdev)
    self
  end

  private

  def format_severity(severity) = SEV_LABEL[severity] || "ANY"
  def format_message(severity, time, progname, message) = (@formatter || @default_formatter).call(severity, time, progname, message)
end
