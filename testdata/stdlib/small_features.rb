require "digest/bubblebabble"
require "fcntl"
require "json"
require "optparse"
require "optparse/shellwords"

def try
  p yield
rescue StandardError, ScriptError => e
  puts "#{e.class}: #{e.message}"
end

p Fcntl::O_CREAT == File::CREAT, Fcntl::F_SETFD, Fcntl::FD_CLOEXEC
gem "json"
p gem("matrix", ">= 0.1"), gem("matrix")
[["absent"], ["prime", "> 9"]].each do |wanted|
  gem(*wanted)
rescue Gem::LoadError => e
  p e.class, LoadError === e, e.message[/.*?\)/]
end

p jj({ a: [1] }, 2), j({ a: [1] })
p Digest("SHA1"), Digest(:MD5).hexdigest("a")
try { Digest("Absent") }
p ["", "a", "1234567890", "Pineapple"].map { Digest.bubblebabble(it) }, Digest::MD5.bubblebabble("a"), Digest::SHA1.new.update("a").bubblebabble

parser = OptionParser.new { |o| o.on("--run WORDS", Shellwords) { p it }; o.on("--verbose"); o.on("--verbatim") }
parser.parse("--run", "a 'b c'")
%w[--verb --verbos3 --hlep].each { |word| try { parser.parse(word) } }

def place = Thread.current.backtrace_locations(1, 1).map(&:lineno)
p place, Thread.current.backtrace(1..1).size, Thread.new {}.join.backtrace_locations
