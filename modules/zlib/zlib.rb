require "stringio"

module Zlib
  NO_COMPRESSION = 0
  BEST_SPEED = 1
  BEST_COMPRESSION = 9
  DEFAULT_COMPRESSION = -1
  DEFAULT_STRATEGY = 0

  class Deflate
    def self.deflate(bytes, level = DEFAULT_COMPRESSION) = Zlib.deflate(bytes, level)
  end

  class Inflate
    def self.inflate(bytes) = Zlib.inflate(bytes)
  end

  # The reader and the writer hold the whole text in memory.
  class GzipReader < StringIO
    def self.open(path, &) = wrap(StringIO.new(File.binread(path)), &)

    def self.wrap(io)
      reader = new(io)
      block_given? ? yield(reader).tap { reader.close } : reader
    end

    def initialize(io)
      @source = io
      super(Zlib.gunzip(io.read).force_encoding("UTF-8"), "r")
    end

    def close
      super
      @source.close
      @source
    end
  end

  class GzipWriter < StringIO
    def self.open(path, level = nil, &) = wrap(File.open(path, "wb"), level, &)

    def self.wrap(io, level = nil)
      writer = new(io, level)
      return writer unless block_given?
      begin
        yield writer
      ensure
        writer.close
      end
    end

    def initialize(io, level = nil, _strategy = nil)
      @target = io
      @level = level
      super(String.new)
    end

    def finish
      @target.write(Zlib.gzip(string, level: @level)) unless closed?
      close_read unless closed_read?
      close_write unless closed_write?
      @target
    end

    def close = finish.tap(&:close)
  end
end
