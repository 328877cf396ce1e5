module Gem
  class Exception < RuntimeError; end

  def self.source_date_epoch = Time.utc(1980, 1, 2)

  class Package
    class Error < Gem::Exception; end
    class FormatError < Error; end
    class NonSeekableIO < Error; end
    class TooLongFileName < Error; end
    class TarInvalidError < Error; end

    # The 512 bytes in front of each entry, in the ustar format of POSIX.
    class TarHeader
      attr_reader :name, :mode, :uid, :gid, :size, :mtime, :checksum, :typeflag, :linkname, :magic, :version,
                  :uname, :gname, :devmajor, :devminor, :prefix

      def self.from(stream) = parse(stream.read(512) || "")

      def self.parse(block)
        return new(name: "", size: 0, prefix: "", mode: 0, empty: true) if block.count("\0") == block.bytesize
        name, mode, uid, gid, size, mtime, checksum, typeflag, linkname, magic, version, uname, gname, major, minor, prefix =
          block.unpack("Z100a8a8a8a12a12a8A1Z100A6A2Z32Z32a8a8Z155")
        new(name:, mode: number(mode), uid: number(uid), gid: number(gid), size: number(size), mtime: number(mtime),
            checksum: number(checksum), typeflag:, linkname:, magic:, version: number(version), uname:, gname:,
            devmajor: number(major), devminor: number(minor), prefix:)
      end

      # GNU tar writes a number that is too large for octal in binary, with the top bit set.
      def self.number(field)
        return field.unpack1("H*")[2..].hex if field.getbyte(0) == 0x80
        digits = field.unpack1("A*").strip
        digits.match?(/\A[0-7]*\z/) ? digits.oct : raise(ArgumentError, "#{digits.inspect} is not an octal string")
      end

      def initialize(fields)
        @name, @size, @prefix, @mode = fields[:name], fields[:size], fields[:prefix], fields[:mode]
        raise ArgumentError, ":name, :size, :prefix and :mode required" unless @name && @size && @prefix && @mode
        @uid, @gid, @mtime = fields[:uid] || 0, fields[:gid] || 0, fields[:mtime] || 0
        @checksum, @linkname, @empty = fields[:checksum] || "", fields[:linkname], fields[:empty]
        @typeflag = "#{fields[:typeflag]}".empty? ? "0" : fields[:typeflag]
        @magic, @version = fields[:magic] || "ustar", fields[:version] || "00"
        @uname, @gname = fields[:uname] || "wheel", fields[:gname] || "wheel"
        @devmajor, @devminor = fields[:devmajor] || 0, fields[:devminor] || 0
      end

      def empty? = @empty
      def ==(other) = TarHeader === other && to_s == other.to_s
      def update_checksum = @checksum = format("%06o", layout(" " * 8).sum(32))
      def to_s = layout("#{update_checksum}\0 ")

      private def layout(sum)
        numbers = format("%07o\0%07o\0%07o\0%011o\0%011o\0", @mode, @uid, @gid, @size, @mtime.to_i)
        devices = format("%07o\0%07o\0", @devmajor, @devminor)
        [@name, numbers, sum, @typeflag, @linkname, @magic, format("%02o", @version.to_i), @uname, @gname, devices, @prefix]
          .pack("a100a48a8a1a100a6a2a32a32a16a167")
      end
    end

    class TarWriter
      class FileOverflow < StandardError; end

      # What the block of add_file writes to.
      class BoundedStream
        attr_reader :limit, :written

        def initialize(io, limit)
          @io, @limit, @written = io, limit, 0
        end

        def write(data)
          raise FileOverflow, "You tried to feed more data than fits in the file." if @limit && @written + data.bytesize > @limit
          @io.write(data)
          @written += data.bytesize
          data.bytesize
        end
      end

      def self.new(io)
        writer = super(io, &nil)
        return writer unless block_given?
        begin
          yield writer
        ensure
          writer.close
        end
        nil
      end

      def initialize(io)
        @io, @closed = io, false
      end

      # The size is known only afterwards, so this goes back to write the header.
      def add_file(name, mode, mtime = nil)
        check_closed
        name, prefix = split_name(name)
        raise NonSeekableIO unless @io.respond_to?(:pos=)
        start = @io.pos
        @io.write("\0" * 512)
        body = BoundedStream.new(@io, nil)
        yield body if block_given?
        @io.write("\0" * (-body.written % 512))
        stop = @io.pos
        @io.pos = start
        write_header(name:, prefix:, mode:, size: body.written, mtime: mtime || Gem.source_date_epoch)
        @io.pos = stop
        self
      end

      def add_file_simple(name, mode, size)
        name, prefix = split_name(name)
        write_header(name:, prefix:, mode:, size:)
        body = BoundedStream.new(@io, size)
        yield body if block_given?
        @io.write("\0" * (size - body.written + -size % 512))
        self
      end

      def add_symlink(name, target, mode)
        name, prefix = split_name(name)
        write_header(name:, prefix:, mode:, size: 0, typeflag: "2", linkname: target)
      end

      def mkdir(name, mode)
        name, prefix = split_name(name)
        write_header(name:, prefix:, mode:, size: 0, typeflag: "5")
      end

      def check_closed = (raise IOError, "closed #{self.class}" if @closed)
      def closed? = @closed

      def flush
        check_closed
        @io.flush if @io.respond_to?(:flush)
      end

      def close
        check_closed
        @io.write("\0" * 1024)
        flush
        @closed = true
      end

      # A long path is cut at a slash, to fit the header's two fields.
      def split_name(path)
        path = "#{path}"
        raise TooLongFileName, "File \"#{path}\" has a too long path (should be 256 or less)" if path.bytesize > 256
        return [path, ""] if path.bytesize <= 100
        cuts = (1...path.bytesize).select { path.getbyte(it) == 47 }
        cut = cuts.reverse.find { it <= 155 } || cuts.first || -1
        name, prefix = path.byteslice(cut + 1..), path.byteslice(0, [cut, 0].max)
        raise TooLongFileName, "File \"#{path}\" has a too long name (should be 100 or less)" if name.bytesize > 100
        raise TooLongFileName, "File \"#{path}\" has a too long base path (should be 155 or less)" if prefix.bytesize > 155
        [name, prefix]
      end

      private def write_header(fields)
        check_closed
        @io.write(TarHeader.new({ mtime: Gem.source_date_epoch }.merge(fields)).to_s)
        self
      end
    end

    class TarReader
      include Enumerable

      class UnexpectedEOF < StandardError; end

      class Entry
        PIECE = 1 << 16
        private_constant :PIECE
        attr_reader :header

        def initialize(header, io)
          @header, @io, @read, @closed = header, io, 0, false
        end

        def full_name = (@header.prefix.empty? ? @header.name.dup : "#{@header.prefix}/#{@header.name}").force_encoding("UTF-8")
        def file? = @header.typeflag == "0"
        def directory? = @header.typeflag == "5"
        def symlink? = @header.typeflag == "2"
        def size = @header.size
        alias length size
        def bytes_read = @read
        def pos = check_closed || @read
        def eof? = pos >= size
        def closed? = @closed
        def check_closed = (raise IOError, "closed #{self.class}" if @closed)
        def getc = read(1)
        def rewind = (self.pos = 0)

        def read(length = nil)
          return length.nil? || length == 0 ? String.new : nil if eof?
          bytes = @io.read([length || size, size - @read].min) or raise EOFError, "end of file reached"
          @read += bytes.bytesize
          bytes
        end

        def readpartial(length, buffer = String.new) = buffer.replace(read(length) || raise(EOFError, "end of file reached"))

        def pos=(target)
          target = target.clamp(0, size)
          if target < pos
            start = @io.pos - @read
            @io.rewind
            skip(start)
            @read = 0
          end
          skip(target - @read)
          @read = target
        end

        def seek(offset, whence = IO::SEEK_SET)
          self.pos = offset + (whence == IO::SEEK_CUR || whence == :CUR ? pos : whence == IO::SEEK_END || whence == :END ? size : 0)
          0
        end

        def close
          skip(size - @read + -size % 512) unless @closed
          @closed = true
          nil
        end

        private def skip(count)
          count -= (@io.read([count, PIECE].min) or raise UnexpectedEOF).bytesize while count > 0
        end
      end

      def self.new(io)
        reader = super(io, &nil)
        return reader unless block_given?
        yield reader
        nil
      end

      def initialize(io)
        @io, @start = io, io.pos
      end

      def close = nil

      def each
        return to_enum(:each) unless block_given?
        until @io.eof?
          header = read_header
          return if header.empty?
          entry = Entry.new(header, @io)
          yield entry
          entry.close
        end
      end
      alias each_entry each

      def rewind = @start == 0 ? @io.rewind : @io.pos = @start

      def seek(name)
        each { |entry| return yield(entry) if entry.full_name == name }
        nil
      ensure
        rewind
      end

      private def read_header
        TarHeader.parse(@io.read(512))
      rescue ArgumentError => e
        raise TarInvalidError, e.message
      end
    end
  end
end
