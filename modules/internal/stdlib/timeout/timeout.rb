module Timeout
  # What unwinds the block. It is no StandardError, so that a bare rescue in
  # the block does not swallow the timeout.
  class ExitException < Exception; end

  class Error < RuntimeError; end

  def self.timeout(seconds, error_class = nil, message = nil)
    return yield(seconds) if seconds.nil? || seconds.zero?

    message ||= "execution expired"
    signal = (error_class || ExitException).new(message)
    begin
      __alarm__(seconds, signal) { yield seconds }
    rescue ExitException => e
      raise unless e.equal?(signal)
      raise Error, message
    end
  end

  private def timeout(seconds, error_class = nil, message = nil, &block)
    Timeout.timeout(seconds, error_class, message, &block)
  end
end
