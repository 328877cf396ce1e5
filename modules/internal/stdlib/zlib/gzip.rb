module Zlib
  def self.gzip(bytes, level: nil, strategy: nil) = Deflate.new(level, MAX_WBITS + 16, nil, strategy).deflate(bytes.to_str, FINISH)

  def self.gunzip(bytes)
    pieces = [String.new(bytes)]
    member = GzipMember.new { pieces.shift }
    whole = String.new
    while (piece = member.take)
      whole << piece
    end
    raise GzipFile::Error, "unexpected end of string" if member.cut_in_trailer?
    member.verify
    whole
  end

  # What starts a gzip file, as RFC 1952 lays it out.
  class GzipHeader
    MAGIC = "\x1F\x8B".b.freeze
    attr_reader :seconds, :name, :comment, :level, :system, :size

    # Returns nil if the bytes are not yet a whole header.
    def self.read(bytes)
      return if bytes.bytesize < 10
      raise GzipFile::Error, "not in gzip format" unless bytes.start_with?(MAGIC)
      method, flags, seconds, effort, system, extra = bytes.unpack("@2CCVCCv")
      raise GzipFile::Error, "unsupported compression method" unless method == 8
      size = flags.anybits?(4) ? 12 + (extra or return) : 10
      name, comment = [8, 16].map do |flag|
        next if flags.nobits?(flag)
        stop = bytes.byteindex("\0", size) or return
        bytes.byteslice(size...stop).tap { size = stop + 1 }
      end
      size += 2 if flags.anybits?(2)
      new(seconds, name, comment, effort == 4 ? 1 : effort == 2 ? 9 : 6, system, size) if size <= bytes.bytesize
    end

    def initialize(seconds, name, comment, level, system, size = nil)
      @seconds, @name, @comment, @level, @system, @size = seconds, name, comment, level, system, size
    end

    def to_s
      flags = (@name ? 8 : 0) | (@comment ? 16 : 0)
      effort = @level == 1 ? 4 : @level == 9 ? 2 : 0
      MAGIC + [8, flags, @seconds, effort, @system].pack("CCVCC") + [@name, @comment].compact.map { [it].pack("Z*") }.join
    end
  end

  # One compressed file, read from a block that returns more bytes or nil.
  class GzipMember
    attr_reader :header, :sum, :size, :read_size, :rest

    def initialize(&more)
      @more, @sum, @size, @read_size, @expander = more, 0, 0, 0, Expander.new
      start = String.new
      start << (fetch or raise GzipFile::Error, "not in gzip format") until (@header = GzipHeader.read(start))
      @expander.feed(start.byteslice(@header.size..))
    end

    # Returns the next piece of the text, or nil at its end.
    def take
      until @rest
        if (piece = @expander.take)
          @sum, @size = Zlib.crc32(piece, @sum), @size + piece.bytesize
          return piece
        end
        trailer = @expander.rest
        trailer ? check(trailer) : @expander.feed(fetch || raise(GzipFile::Error, "unexpected end of file"))
      end
    end

    def cut_in_trailer? = @missing&.between?(1, 7)

    # Raises, once, for a fault in the trailer, if the text has been read that far.
    def verify
      fault, @fault = @fault, nil
      raise fault if fault
    end

    private

    def fetch
      bytes = "#{@more.call}".b
      @read_size += bytes.bytesize
      bytes unless bytes.empty?
    end

    def check(trailer)
      while trailer.bytesize < 8 && (more = fetch)
        trailer << more
      end
      sum, size = trailer.unpack("VV")
      @rest, @missing = trailer.byteslice(8..) || String.new, 8 - trailer.bytesize
      @fault = if @missing > 0 then GzipFile::NoFooter.new("footer is not found")
               elsif sum != @sum then GzipFile::CRCError.new("invalid compressed data -- crc error")
               elsif size != @size & 0xFFFFFFFF then GzipFile::LengthError.new("invalid compressed data -- length error")
               end
    end
  end
  private_constant :GzipHeader, :GzipMember

  class GzipFile
    class Error < Zlib::Error; end
    class CRCError < Error; end
    class LengthError < Error; end
    class NoFooter < Error; end

    attr_accessor :sync

    def self.wrap(*arguments, **options)
      file = new(*arguments, **options)
      return file unless block_given?
      begin
        yield file
      rescue RiskFlowRejectedError
        # With no footer written, a file that was opened for this keeps its old content.
        refused = file.is_a?(GzipWriter) && !file.closed? && file.to_io.is_a?(File)
        raise
      ensure
        refused ? file.to_io.close : file.closed? || file.close
      end
    end

    def closed? = !@open
    def external_encoding = @external || Encoding.default_external

    private

    def ready = @open || raise(GzipFile::Error, "closed gzip stream")

    def choose_encodings(encoding: nil, external_encoding: nil, internal_encoding: nil, **options)
      external, internal = "#{encoding}".split(":")
      @external, @internal = [external_encoding || external, internal_encoding || internal].map { it && Encoding.find(it) }
      @open, @sync, @conversion = true, false, options
    end
  end

  class GzipWriter < GzipFile
    attr_reader :orig_name, :comment, :level

    def self.open(path, level = nil, strategy = nil, &) = wrap(File.open(path, "wb"), level, strategy, &)

    def initialize(io, level = nil, strategy = nil, **options)
      choose_encodings(**options)
      @io, @level, @sum, @written = io, level || DEFAULT_COMPRESSION, 0, 0
      @stream = Deflate.new(level, -MAX_WBITS, nil, strategy)
    end

    def to_io = ready && @io
    def path = @io.path
    def crc = @sum
    def os_code = OS_CODE
    def mtime = Time.at(@seconds || 0)
    def pos = @stream.total_in
    alias tell pos
    alias total_in pos
    def total_out = @stream.total_out

    def mtime=(time)
      @seconds = before_header(time.to_i)
    end

    def orig_name=(name)
      @orig_name = before_header(name[/[^\0]*/])
    end

    def comment=(text)
      @comment = before_header(text[/[^\0]*/])
    end

    def write(*objects)
      ready
      objects.sum do |object|
        text = @external && @external != Encoding::BINARY ? "#{object}".encode(@external, **@conversion) : "#{object}"
        @sum = Zlib.crc32(text, @sum)
        pass_on(@stream.deflate(text, @sync ? SYNC_FLUSH : NO_FLUSH))
        text.bytesize
      end
    end

    def <<(object) = tap { write(object) }
    def print(*objects) = write(*objects) && nil
    def printf(template, *values) = write(format(template, *values)) && nil
    def putc(char) = write(Integer === char ? (char & 255).chr : char[0]) && char

    def puts(*objects)
      write("\n") if objects.empty?
      objects.flatten.each { |object| write("#{object}".then { it.end_with?("\n") ? it : "#{it}\n" }) }
      nil
    end

    def flush(mode = SYNC_FLUSH)
      pass_on(ready && @stream.flush(mode))
      @io.flush if @io.respond_to?(:flush)
      self
    end

    def finish
      pass_on(ready && @stream.finish + [@sum, pos].pack("VV"))
      @open = false
      @io
    end

    def close = finish.tap { it.close if it.respond_to?(:close) }

    private

    def before_header(value) = @header ? raise(GzipFile::Error, "header is already written") : value

    def pass_on(bytes)
      @io.write(@header = GzipHeader.new(@seconds ||= Time.now.to_i, @orig_name, @comment, @level, OS_CODE).to_s) unless @header
      @io.write(bytes) unless bytes.empty?
    end
  end

  class GzipReader < GzipFile
    include Enumerable

    PIECE = 1 << 16
    private_constant :PIECE
    attr_accessor :lineno

    def self.open(path, &) = wrap(File.open(path, "rb"), &)

    # Reads every file of several that were joined end to end.
    def self.zcat(io, options = {}, &block)
      whole = nil
      until io.eof?
        reader = new(io, **options)
        block ? reader.each_line(&block) : whole = "#{whole}#{reader.read}"
        io.pos -= reader.unused&.bytesize || 0
      end
      whole
    end

    def initialize(io, **options)
      choose_encodings(**options)
      @io = io
      start
    end

    def to_io = ready && @io
    def path = @io.path
    def crc = @member.sum
    def mtime = Time.at(@member.header.seconds)
    def orig_name = @member.header.name&.dup&.force_encoding("UTF-8")
    def comment = @member.header.comment&.dup&.force_encoding("UTF-8")
    def level = @member.header.level
    def os_code = @member.header.system
    def pos = @member.size - buffered
    alias tell pos
    def total_out = @member.size
    def total_in = @member.read_size - @member.header.size - (@member.rest ? @member.rest.bytesize + 8 : 0)
    def eof? = !has?(1)
    alias eof eof?
    def unused = (@member.rest.dup if spent? && !@member.rest.empty?)

    def rewind
      @io.seek(-@member.read_size, IO::SEEK_CUR)
      start
      0
    end

    def read(length = nil, buffer = nil)
      raise ArgumentError, "negative length #{length} given" if length && length < 0
      spent? unless length == 0
      has?(length || Float::INFINITY)
      bytes = length ? (take(length) if length == 0 || buffered > 0) : decode(take(buffered))
      buffer&.replace(bytes || "")
      bytes && (buffer || bytes)
    end

    def readpartial(length, buffer = nil)
      raise EOFError, "end of file reached" if length > 0 && spent?
      read([length, buffered].min, buffer)
    end

    def getbyte = read(1)&.getbyte(0)
    def readbyte = getbyte || raise(EOFError, "end of file reached")
    def readchar = getc || raise(EOFError, "end of file reached")
    def readline(...) = gets(...) || raise(EOFError, "end of file reached")
    def readlines(*arguments, chomp: false) = [].tap { |lines| each_line(*arguments, chomp:) { lines << it } }
    def ungetbyte(byte) = ungetc((byte & 255).chr)
    def getc = (decode(take(to_character_end(1))) unless spent?)

    def ungetc(char)
      @buffer, @at = (Integer === char ? char.chr : char).b + take(buffered), 0
      nil
    end

    def gets(separator = "\n", limit = nil, chomp: false)
      separator, limit = "\n", separator if Integer === separator
      return decode(String.new) if limit == 0
      paragraphs = separator == ""
      skip_blank_lines if paragraphs
      return if spent?
      ending = paragraphs ? "\n\n" : separator&.b
      line = take(line_size(ending, limit && limit > 0 ? limit : Float::INFINITY))
      skip_blank_lines if paragraphs
      @lineno += 1
      decode(chomp && ending ? line.chomp(ending) : line)
    end

    def each_line(*arguments, chomp: false)
      return to_enum(:each_line, *arguments, chomp:) unless block_given?
      while (line = gets(*arguments, chomp:))
        yield line
      end
      self
    end
    alias each each_line

    def each_byte
      return to_enum(:each_byte) unless block_given?
      yield getbyte until spent?
    end

    def each_char
      return to_enum(:each_char) unless block_given?
      yield getc until spent?
    end

    def finish
      ready
      @open = false
      @member.verify if buffered == 0
      @io
    end

    def close = finish.tap { it.close if it.respond_to?(:close) }

    private

    # A fault in the trailer is raised by a read that finds nothing left, or by closing.
    def spent? = eof? && !@member.verify

    def start
      @buffer, @at, @lineno = String.new, 0, 0
      @member = GzipMember.new { @io.read(PIECE) }
    end

    def buffered = @buffer.bytesize - @at

    # Fills the buffer until it holds that many bytes, and reports whether it does.
    def has?(size)
      ready
      while buffered < size
        piece = @member.take or return false
        @buffer, @at = @buffer.byteslice(@at..), 0 if @at > 0
        @buffer << piece
      end
      true
    end

    def take(size) = @buffer.byteslice(@at, size).tap { @at += it.bytesize }

    def line_size(ending, limit)
      searched = 0
      until (found = ending && @buffer.byteindex(ending, @at + searched)) || buffered >= limit
        searched = [buffered - ending.bytesize, 0].max if ending
        break unless has?(buffered + 1)
      end
      size = found ? found - @at + ending.bytesize : buffered
      size < limit ? size : to_character_end(limit)
    end

    # Lengthens a size that would cut a character in two.
    def to_character_end(size)
      has?(size + 3)
      whole = (size..size + 3).find { @buffer.byteslice(@at, it).force_encoding(external_encoding).valid_encoding? }
      whole || size
    end

    def skip_blank_lines = (@at += 1 while has?(1) && @buffer.getbyte(@at) == 10)

    def decode(bytes)
      bytes.force_encoding(external_encoding)
      @internal ? bytes.encode(@internal, **@conversion) : bytes
    end
  end
end
