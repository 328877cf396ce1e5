require "stringio"
def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

TEXT = "one\r\ntwó\n\n\nthree--four\nend"

File.write("text", TEXT)
[-> { File.open("text") }, -> { StringIO.new(TEXT.dup.freeze) }].each do |source|
  [[], [nil], [""], ["--"], [3], [8], ["\n", 2], [nil, 9], ["o", -1]].each do |args|
    try { source.().readlines(*args) }
    try { source.().each_line(*args, chomp: true).to_a } unless args.last.is_a?(Integer)
  end
  io = source.()
  try { [io.gets(0), io.getc, io.getbyte, io.readchar, io.pos, io.lineno, io.gets, io.lineno] }
  try { [io.read(3), io.read(0), io.read(2).encoding, io.read.encoding, io.read, io.read(1), io.eof?] }
  try { io.readline }
  try { io.readbyte }
  try { io.readpartial(2) }
  try { io.read(-1) }
  try { [io.seek(-3, IO::SEEK_END), io.read, io.rewind, io.lineno, io.pread(3, 1), io.pos] }
  try { buffer = +"old"; [io.read(2, buffer).equal?(buffer), buffer, io.read(2)] }
  try { [io.each_char.first(7), io.each_byte.first(2), io.first(1)] }
  try { io.write("x") }
  try { [io.close, io.closed?, io.close] }
end

[-> { File.open("out", "w+") }, -> { StringIO.new }].each do |sink|
  io = sink.()
  try { [io.write("a", 1, nil), io.puts, io.puts([1, [nil, []]], "x\n"), io.print(:b, 2), io.printf("%03d", 7), io.putc(65), io.putc("éa")] }
  try { [(io << 1 << "z").equal?(io), io.pos, io.size, io.rewind, io.read] }
  try { io.pos = 2; io.write("XY"); io.seek(30); io.write("!"); io.rewind; io.read }
  try { io.truncate(3); io.rewind; io.read }
  io.close
  try { io.puts "late" }
end

backing = +"start"
io = StringIO.new(backing, "a")
try { io << "!"; [backing, io.string.equal?(backing)] }
try { io.read }
try { StringIO.new(+"abc").then { |s| [s.getc, s.ungetc("xy"), s.read, s.string] } }
try { File.open("text") { |f| [f.getc, f.ungetbyte(65), f.gets] } }
try { io.string = +"new"; [io.pos, io.read] }
try { StringIO.new("x".freeze, "w") }
try { StringIO.open(+"a\nb") { |s| s.readlines(chomp: true) } }
try { io.close_write; [io.closed_write?, io.closed_read?, io.closed?] }

class Shouting < StringIO
  def write(text) = super(text.upcase)
end
try { Shouting.new.tap { |s| s.puts "quiet"; s << "too" }.string }

$stdout = captured = StringIO.new
puts "kept"
print 1
$stdout = STDOUT
try { captured.string }
try { $stdout = 1 }
try { [$stdout.equal?(STDOUT), STDERR, STDIN.fileno, $stdout.write("hi\n")] }
$stdin = StringIO.new("typed\n")
try { [gets, gets] }
ARGV.replace(%w[VERSION VERSION])
try { [gets, ARGF.filename, ARGF.read, ARGV] }
try { DATA.readlines }
__END__
last
