module Zlib
  VERSION = "3.2.3"
  ZLIB_VERSION = "1.3.1"
  NO_COMPRESSION = 0
  BEST_SPEED = 1
  BEST_COMPRESSION = 9
  DEFAULT_COMPRESSION = -1
  DEFAULT_STRATEGY = 0
  FILTERED = 1
  HUFFMAN_ONLY = 2
  RLE = 3
  FIXED = 4
  MAX_WBITS = 15
  DEF_MEM_LEVEL = 8
  MAX_MEM_LEVEL = 9
  NO_FLUSH = 0
  SYNC_FLUSH = 2
  FULL_FLUSH = 3
  FINISH = 4
  OS_CODE = OS_UNIX = 3
  OS_UNKNOWN = 255

  class BufError < Error; end
  class NeedDict < Error; end
  class StreamEnd < Error; end
  class MemError < Error; end
  class VersionError < Error; end
  class InProgressError < Error; end

  def self.crc32_combine(first, second, length) = crc32("\0" * length, first) ^ crc32("\0" * length) ^ second
  def self.zlib_version = ZLIB_VERSION
  def self.deflate(bytes, level = nil, &) = Deflate.new(level).deflate(bytes.to_str, FINISH, &)

  def self.inflate(bytes, &)
    stream = Inflate.new
    whole = stream.inflate(bytes.to_str, &)
    stream.finish
    whole
  end

  # The size of a stream's window chooses its framing: none if it is negative, and
  # gzip's if it is over MAX_WBITS.
  class ZStream
    attr_reader :total_in, :total_out

    def adler = @sum
    def avail_in = @input.bytesize
    def avail_out = 0
    def finished? = ready && @finished
    alias stream_end? finished?
    def closed? = !@open
    alias ended? closed?

    def close
      ready
      @open = false
      nil
    end
    alias end close

    def reset
      @open, @finished, @started = true, false, false
      @input, @output, @total_in, @total_out = String.new, String.new, 0, 0
      @framing = @window < 0 ? :bare : @window > MAX_WBITS ? :gzip : :zlib
      @sum = @framing == :gzip ? 0 : 1
      nil
    end

    def flush_next_out
      bytes, @output = @output, String.new
      return bytes unless block_given?
      yield bytes unless bytes.empty?
      nil
    end

    private

    def initialize_copy(_original)
      @input, @output, @expander = @input.dup, @output.dup, @expander.dup
    end

    def ready = @open || raise(Error, "stream is not ready")
    def add_to_sum(bytes) = @sum = @framing == :gzip ? Zlib.crc32(bytes, @sum) : Zlib.adler32(bytes, @sum)

    def put(bytes)
      @total_out += bytes.bytesize
      @output << bytes
    end
  end

  class Deflate < ZStream
    # Input is compressed once there is this much, with the window before it as history.
    PIECE = 1 << 18
    WINDOW = 1 << 15
    private_constant :PIECE, :WINDOW

    def self.deflate(bytes, level = nil, &) = Zlib.deflate(bytes, level, &)

    def initialize(level = nil, window = nil, _memory = nil, strategy = nil)
      @window = window || MAX_WBITS
      raise StreamError, "stream error" unless (8..15).cover?(@window > MAX_WBITS ? @window - 16 : @window.abs)
      reset
      params(level, strategy)
    end

    def reset
      @history, @dictionary = String.new, nil
      super
    end

    def params(level, strategy)
      level ||= DEFAULT_COMPRESSION
      raise StreamError, "stream error" unless (-1..9).cover?(level)
      compress(false) unless @input.empty?
      @level, @strategy = level, strategy
      nil
    end

    def set_dictionary(bytes)
      raise StreamError, "stream error" if @started || @framing == :gzip
      @history = @dictionary = bytes.b
      bytes
    end

    def <<(bytes)
      raise StreamError, "stream error" if finished?
      bytes = String.new(bytes).b
      add_to_sum(bytes)
      @total_in += bytes.bytesize
      @input << bytes
      compress(false) if @input.bytesize >= PIECE
      self
    end

    def deflate(bytes, mode = NO_FLUSH, &)
      return finish(&) if bytes.nil?
      self << bytes
      flush(mode, &)
    end

    def flush(mode = SYNC_FLUSH, &)
      return finish(&) if mode == FINISH
      compress(false) unless finished? || mode == NO_FLUSH
      @history = String.new if mode == FULL_FLUSH
      flush_next_out(&)
    end

    def finish(&)
      unless finished?
        compress(true)
        put([@sum].pack("N")) if @framing == :zlib
        put([@sum, @total_in].pack("VV")) if @framing == :gzip
        @finished = true
      end
      flush_next_out(&)
    end

    private

    def compress(last)
      put(header) unless @started
      @started = true
      put(Zlib.__compress__(@input, @strategy == HUFFMAN_ONLY ? -2 : @level, @history, last))
      @history = (@history + @input).byteslice(-WINDOW..) || @history + @input
      @input = String.new
    end

    def header
      return GzipHeader.new(0, nil, nil, @level, OS_CODE).to_s if @framing == :gzip
      return "" if @framing == :bare
      effort = @level == 6 || @level < 0 ? 2 : @level < 2 ? 0 : @level < 6 ? 1 : 3
      word = 0x7800 | effort << 6 | (@dictionary ? 0x20 : 0)
      [word + 31 - word % 31].pack("n") + (@dictionary ? [Zlib.adler32(@dictionary)].pack("N") : "")
    end
  end

  class Inflate < ZStream
    def self.inflate(bytes, &) = Zlib.inflate(bytes, &)

    def initialize(window = nil)
      @window, @dictionaries = window || MAX_WBITS, {}
      reset
    end

    def reset
      @expander = @trailing = nil
      super
    end

    def add_dictionary(bytes)
      @dictionaries[Zlib.adler32(bytes)] = bytes.b
      nil
    end

    def set_dictionary(bytes)
      add_dictionary(bytes)
      @framing == :bare ? start(bytes.b) : advance
      bytes
    end

    def <<(bytes) = tap { accept(bytes) }

    def inflate(bytes, buffer: nil, &)
      return finish(&) if bytes.nil?
      accept(bytes, &)
      whole = flush_next_out(&)
      buffer && whole ? buffer.replace(whole) : whole
    end

    # What followed the compressed data is passed through.
    def finish(&)
      raise BufError, "buffer error" unless finished? || @total_in == 0
      @output << flush_next_in
      flush_next_out(&)
    end

    def flush_next_in
      bytes, @input = @input, String.new
      bytes
    end

    private

    def accept(bytes, &)
      bytes = String.new(bytes).b
      return @output << flush_next_in << bytes if finished?
      @total_in += bytes.bytesize
      @input << bytes
      advance(&)
    end

    def advance(&block)
      return unless @started || read_header
      unless @trailing
        @expander.feed(flush_next_in)
        while (piece = @expander.take)
          add_to_sum(piece)
          put(piece)
          flush_next_out(&block) if block
        end
        rest = @expander.rest or return
        @input, @trailing = rest, true
      end
      read_trailer
    end

    def read_header
      return false if @framing != :bare && @input.bytesize < 2
      if @window > MAX_WBITS + 16 && !@input.start_with?(GzipHeader::MAGIC)
        @framing, @sum = :zlib, 1
      end
      case @framing
      when :bare then start(nil)
      when :zlib then read_zlib_header
      else
        raise DataError, "incorrect header check" unless @input.start_with?(GzipHeader::MAGIC)
        size = GzipHeader.read(@input)&.size or return false
        consume(size)
        start(nil)
      end
    end

    def read_zlib_header
      word, wanted = @input.unpack("nN")
      raise DataError, "incorrect header check" unless word % 31 == 0
      raise DataError, "unknown compression method" unless word >> 8 & 15 == 8
      return consume(2) && start(nil) if word.nobits?(0x20)
      return false unless wanted
      dictionary = @dictionaries[wanted] or raise NeedDict, "need dictionary"
      consume(6)
      start(dictionary)
    end

    def start(dictionary)
      @expander = Expander.new
      @expander.prime(dictionary) if dictionary
      @started = true
    end

    def read_trailer
      expected = @framing == :zlib ? [@sum].pack("N") : @framing == :gzip ? [@sum, @total_out].pack("VV") : ""
      return if @input.bytesize < expected.bytesize
      raise DataError, "incorrect data check" unless @input.start_with?(expected)
      consume(expected.bytesize)
      @total_in -= @input.bytesize
      @finished = true
    end

    def consume(size) = @input = @input.byteslice(size..)
  end
end
