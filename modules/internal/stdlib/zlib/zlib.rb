require "stringio"

module Zlib
  NO_COMPRESSION = 0
  BEST_SPEED = 1
  BEST_COMPRESSION = 9
  DEFAULT_COMPRESSION = -1
  DEFAULT_STRATEGY = 0
  MAX_WBITS = 15
  NO_FLUSH = 0
  FINISH = 4

  # A stream gathers its input, and works on it once it is whole. The window's
  # size chooses the framing: none if negative, and gzip's if over MAX_WBITS.
  class ZStream
    def <<(bytes) = tap { @input << "#{bytes}".b }
    def close = (@input = nil)
    def closed? = @input.nil?
  end

  class Deflate < ZStream
    def self.deflate(bytes, level = DEFAULT_COMPRESSION) = Zlib.deflate(bytes, level)

    def initialize(level = nil, window = MAX_WBITS, _memory = nil, _strategy = nil)
      @input, @level, @window = String.new, level, window
    end

    def deflate(bytes, flush = NO_FLUSH)
      self << bytes
      flush == FINISH || bytes.nil? ? finish : String.new
    end

    def finish
      return String.new if @finished
      @finished = true
      return Zlib.gzip(@input, level: @level) if @window > MAX_WBITS
      framed = Zlib.deflate(@input, @level)
      @window < 0 ? framed[2...-4] : framed
    end
  end

  class Inflate < ZStream
    def self.inflate(bytes) = Zlib.inflate(bytes)

    def initialize(window = MAX_WBITS)
      @input, @window = String.new, window
    end

    def inflate(bytes)
      (self << bytes).finish
    rescue BufError
      String.new
    end

    def finish
      return String.new if @finished
      gzipped = @window > MAX_WBITS && @input.start_with?("\x1F".b)
      whole = @window < 0 ? Zlib.__inflate_raw__(@input) : gzipped ? Zlib.gunzip(@input) : Zlib.inflate(@input)
      @finished = true
      whole
    end
  end

  # The reader and the writer hold the whole text in memory.
  class GzipReader < StringIO
    attr_reader :mtime, :orig_name, :comment

    def self.open(path, &) = wrap(StringIO.new(File.binread(path)), &)

    def self.wrap(io)
      reader = new(io)
      block_given? ? yield(reader).tap { reader.close } : reader
    end

    def initialize(io)
      @source = io
      packed = "#{io.read}".b
      super(Zlib.gunzip(packed).force_encoding("UTF-8"), "r")
      flags, seconds, extra = packed.unpack("@3CV@10v")
      @mtime = Time.at(seconds)
      texts = packed.unpack("Z*Z*", offset: flags.anybits?(4) ? 12 + extra : 10)
      @orig_name = texts.shift if flags.anybits?(8)
      @comment = texts.shift if flags.anybits?(16)
    end

    def finish = @source

    def close
      super
      @source.close
      @source
    end
  end

  class GzipWriter < StringIO
    attr_accessor :mtime, :orig_name, :comment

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
      @target.write(packed) unless closed?
      close_read unless closed_read?
      close_write unless closed_write?
      @target
    end

    def close = finish.tap(&:close)

    private def packed
      plain = Zlib.gzip(string, level: @level)
      flags = (@orig_name ? 8 : 0) | (@comment ? 16 : 0)
      texts = [@orig_name, @comment].compact.map { |text| "#{text}".b[/[^\0]*/] + "\0" }
      plain[0, 3] + [flags, @mtime.to_i].pack("CV") + plain[8, 2] + texts.join + plain[10..]
    end
  end
end
