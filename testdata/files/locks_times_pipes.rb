require "tmpdir"

def try
  p yield
rescue SystemCallError, IOError, ArgumentError => e
  p e.class
end

Dir.mktmpdir do |dir|
  name = File.join(dir, "a")
  File.write(name, "old")

  File.utime(Time.at(1000), Time.at(2000), name)
  p [File.atime(name).to_i, File.mtime(name).to_i, File.stat(name).ctime.year > 2000, File.open(name, "a", &:atime).to_i]

  File.open(name, "r+") do |one|
    File.open(name) do |other|
      p one.flock(File::LOCK_EX)
      p other.flock(File::LOCK_SH | File::LOCK_NB)
      p one.flock(File::LOCK_SH)
      p other.flock(File::LOCK_SH | File::LOCK_NB)
      p other.flock(File::LOCK_EX | File::LOCK_NB)
      p one.flock(File::LOCK_UN)
      p other.flock(File::LOCK_EX | File::LOCK_NB)
    end
    p one.flock(File::LOCK_EX | File::LOCK_NB)
  end

  File.write(name, "0")
  Array.new(4) do
    Thread.new do
      File.open(name, File::RDWR) do |f|
        f.flock(File::LOCK_EX)
        count = f.read.to_i
        sleep 0.001
        f.rewind
        f.write(count + 1)
      end
    end
  end.each(&:join)
  p File.read(name)

  # Opening with "w" empties the file, as far as a script can tell.
  File.open(name, "w") { p File.read(name) }
  File.write(name, "old")
  File.open(name, "w") {}
  p File.size(name)
  File.write(name, "long and old")
  try { File.open(name, "w") { |f| f.write("new"); raise IOError } }
  p File.read(name)
  File.open(name, "w+") { |f| f.write("x"); f.rewind; p f.read }
end

r, w = IO.pipe
w.puts "one", "é"
p [r.gets, w.sync, r.readpartial(100)]
p r.read_nonblock(1, exception: false)
try { r.read_nonblock(1) }
try { w.read }
w << "rest"
w.close
p [r.read, r.eof?, w.closed?, r.closed?]
p(IO.pipe do |from, to|
  writer = Thread.new { 3.times { to.puts _1; Thread.pass }; to.close }
  from.each_line.to_a.tap { writer.join }
end)
IO.pipe { |from, to| from.close; try { to.write("x") } }

p trap("INT") { |n| p [:int, n] }
Process.kill("INT", Process.pid)
p Signal.trap(:SIGINT, "IGNORE").class
p Process.kill(:INT, $$)
p trap("INT", "DEFAULT")
begin
  Process.kill("TERM", Process.pid)
  sleep 1
rescue SignalException => e
  p e.message
end
try { trap("NOPE") {} }
try { trap("SEGV") {} }
trap("EXIT") { puts "bye" }
