def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

require "zlib"
require "stringio"
text = "line é\n" * 20_000
show { [Zlib.crc32(text), Zlib.crc32("b", Zlib.crc32("a")), Zlib.adler32(text), Zlib.adler32("b", Zlib.adler32("a")), Zlib.adler32] }
show { [Zlib.inflate(Zlib::Deflate.deflate(text, 9)) == text.b, Zlib.gunzip(Zlib.gzip(text)) == text.b, Zlib.inflate("x\x9CKLJ\x06\x00\x02M\x01'")] }
show { io = StringIO.new; Zlib::GzipWriter.wrap(io) { _1.puts "é", "b" }; Zlib::GzipReader.new(StringIO.new(io.string)).readlines }
show { Zlib.inflate("plain text") }
show { Zlib.inflate(Zlib.deflate(text)[0, 20]) }
show { Zlib.gunzip("plain text here") }
show { Zlib.deflate("a", 10) }

require "stringio"
named = Zlib::GzipWriter.new(StringIO.new)
named.mtime, named.orig_name, named.comment = Time.at(1_700_000_000), "notes.txt", "kept"
named << "text"
Zlib::GzipReader.wrap(StringIO.new(named.finish.string)) { p [it.mtime.to_i, it.orig_name, it.comment, it.read] }
p Zlib::GzipReader.new(StringIO.new(Zlib.gzip(""))).then { [it.orig_name, it.comment] }

[Zlib::MAX_WBITS, -Zlib::MAX_WBITS, Zlib::MAX_WBITS + 16].each do |window|
  deflater = Zlib::Deflate.new(Zlib::BEST_SPEED, window)
  packed = deflater.deflate("one ") + (deflater << "two").finish
  inflater = Zlib::Inflate.new(window)
  p inflater.inflate(packed[0, 5]) + inflater.inflate(packed[5..]) + inflater.finish
  inflater.close
  p inflater.closed?
end
p Zlib.crc32_combine(Zlib.crc32("one"), Zlib.crc32("three"), 5)
