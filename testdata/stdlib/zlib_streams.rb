require "csv"
require "stringio"
require "zlib"

def show
  p yield
rescue Zlib::Error, EOFError => e
  puts "#{e.class}: #{e.message}"
end

def reader(text, **options) = Zlib::GzipReader.new(StringIO.new(Zlib.gzip(text)), **options)

deflater, inflater = Zlib::Deflate.new, Zlib::Inflate.new
%w[first second first].each { |message| p inflater.inflate(deflater.deflate(message, Zlib::SYNC_FLUSH)) }
p inflater.finished?, inflater.inflate(deflater.finish), inflater.finished?, inflater.total_out, inflater.adler == deflater.adler

long = (1..60_000).map { "row #{it}\n" }.join
packed, whole = Zlib.deflate(long), String.new
inflater.reset
(0..packed.bytesize).step(999) { |at| inflater.inflate(packed.byteslice(at, 999)) { whole << it } }
p whole == long, inflater.total_in == packed.bytesize
show { Zlib::Inflate.new(47).then { [it.inflate(Zlib.gzip("either")), it.reset, it.inflate(Zlib.deflate("framing"))] } }
show { Zlib::Inflate.new.then { [it.inflate(Zlib.deflate("a") + "rest"), it.finish] } }
show { Zlib::Inflate.new.tap(&:close).inflate("") }

primed = Zlib::Deflate.new.tap { it.set_dictionary("invoice") }.deflate("invoice 7", Zlib::FINISH)
show { Zlib.inflate(primed) }
show { Zlib::Inflate.new.tap { it.add_dictionary("invoice") }.inflate(primed) }

text = reader("é one\r\ntwo\n\n\nthree|four")
show { [text.getc, text.gets, text.lineno, text.pos, text.gets(""), text.gets("|"), text.read(2), text.eof?, text.read, text.read, text.read(1)] }
show { text.readline }
show { [text.rewind, text.gets(1), text.readpartial(3), text.ungetc("x"), text.readlines, text.close.closed?] }
show { text.read }
show { [reader(long).each_line.count, reader(long).grep(/59999/), reader("\xE9".b, encoding: "ISO-8859-1:UTF-8").read] }
show { CSV.new(reader("a,b\n1,2\n"), headers: true).map(&:to_h) }
show { Zlib::GzipReader.zcat(StringIO.new(Zlib.gzip("one\n") + Zlib.gzip("two\n"))) }

whole = Zlib.gzip(long)
[whole[0..-12], whole[0..-3], whole[0, 5], "", whole[0..-9] + "\0" * 8, whole[0..-2] + "\1"].each do |damaged|
  [-> { Zlib.gunzip(damaged) }, -> { Zlib::GzipReader.wrap(StringIO.new(damaged), &:read) }].each do |read|
    read.call
  rescue Zlib::GzipFile::Error => e
    p e.class
  end
end

Zlib::GzipWriter.open("rows.gz", Zlib::BEST_COMPRESSION) do |gz|
  gz.orig_name = "rows"
  gz.printf("%03d\n", 7)
  CSV.new(gz) << [1, "a,b"]
  gz.flush
  p gz.pos, File.size("rows.gz") > 15
  show { gz.comment = "late" }
end
Zlib::GzipReader.open("rows.gz") { p [it.orig_name, it.level, it.os_code, it.to_a, it.crc] }
