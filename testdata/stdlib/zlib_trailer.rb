require "stringio"
require "zlib"

def try
  p yield
rescue StandardError, ScriptError => e
  puts "#{e.class}: #{e.message}"
end

whole = Zlib.gzip("hello " * 10)
damaged = [whole[0..-2], whole[0..-9], whole.dup.tap { it.setbyte(-6, 0) }, whole.dup.tap { it.setbyte(-1, 9) }, whole[0, 14]]
damaged.each do |bytes|
  try { Zlib.gunzip(bytes) }
  try { Zlib::GzipReader.wrap(StringIO.new(bytes)) { p it.read.size } }
  try { Zlib::GzipReader.new(StringIO.new(bytes)).each_line { p it.size } }
  try { Zlib::GzipReader.new(StringIO.new(bytes)).then { [it.read.size, it.read] } }
end
