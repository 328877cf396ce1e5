def try
  p yield
rescue StandardError, ScriptError => e
  puts "#{e.class}: #{e.message}"
end

{ "a" => "1\n2\n", "b" => "3\n4", "empty" => "", "c" => "5\n" }.each { |name, text| File.write(name, text) }
p ARGF.class, ARGF.class.include?(Enumerable), ARGF.argv.equal?(ARGV), ARGF.inplace_mode
ARGV.replace(%w[a b empty c])
try { ARGF.write("x") }
p $FILENAME, ARGF.file, ARGF.to_io.path, ARGV
while (line = ARGF.gets)
  p [line, ARGF.filename, $FILENAME, ARGF.lineno, ARGF.file.lineno, $., ARGF.eof?, ARGF.pos, ARGF.closed?]
end
try { [ARGF.file, ARGF.closed?, ARGF.read, ARGF.gets, ARGF.lineno] }
try { ARGF.eof? }
try { ARGF.pos }

ARGV.replace(%w[a b c])
try { [ARGF.gets, ARGF.skip, ARGF.filename, ARGF.gets, ARGF.rewind, ARGF.gets, ARGF.seek(0), ARGF.getc, ARGF.close, ARGF.gets, ARGF.close, ARGF.lineno, ARGF.closed?] }
ARGV.replace(%w[a b])
ARGF.each_line { |text| p text; ARGF.skip }

own = ARGF.class.new("b", "a")
try { [own.argv.dup, own.read(4), own.filename, own.readpartial(100), own.class] }
try { ARGF.class.new("b", "a").then { [it.gets(nil), it.gets(nil), it.gets(nil)] } }
own = ARGF.class.new("absent", "a")
2.times { try { own.gets } }

File.chmod(0o751, "a")
ARGV.replace(%w[a c])
ARGF.inplace_mode = ".bak"
ARGF.each_line { |text| print "x", text; ARGF.puts "y" }
ARGV.replace(%w[b])
ARGF.inplace_mode = ""
while gets
  print "z", $_
end
$stdout.flush
$stdout = STDOUT
p %w[a a.bak c c.bak b].map { File.read(it) }, File.stat("a").mode.to_s(8), ARGF.inplace_mode
