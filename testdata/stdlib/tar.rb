require "digest"
require "rubygems/package"
require "stringio"
require "zlib"

deep = "#{"folder/" * 20}name.txt"
archive = StringIO.new(String.new)
Gem::Package::TarWriter.new(archive) do |tar|
  tar.mkdir("site", 0o755)
  tar.add_file("site/é.txt", 0o644) { it.write("é" * 300) }
  tar.add_file_simple(deep, 0o600, 5) { it.write("abc") }
  tar.add_symlink("latest", "site", 0o777)
  [["x" * 101, 0], ["small", 1]].each do |name, size|
    tar.add_file_simple(name, 0o644, size) { it.write("ab") }
  rescue Gem::Package::TooLongFileName, Gem::Package::TarWriter::FileOverflow => e
    p e.class
    archive.write("a".ljust(512, "\0")) if size == 1
  end
end
p archive.size, Digest::SHA1.hexdigest(archive.string)

File.binwrite("site.tgz", Zlib.gzip(archive.string))
Zlib::GzipReader.open("site.tgz") do |gz|
  tar = Gem::Package::TarReader.new(gz)
  tar.each do |entry|
    header = entry.header
    p [entry.full_name, entry.file?, entry.directory?, entry.symlink?, entry.size, entry.read(4), entry.eof?]
    p [header.mode, header.mtime, header.uname, header.linkname, header.checksum, header.typeflag]
  end
  tar.rewind
  p tar.seek(deep) { [it.read, it.rewind, it.read(2)] }, tar.map(&:size)
end
begin
  Gem::Package::TarReader.new(StringIO.new("not a tar file " * 40)).each { p it }
rescue Gem::Package::TarInvalidError => e
  p e.class
end
