require "stringio"

def $stdout.write(*texts) = super(texts.inspect, "\n")
puts "a", ["b\n", [""]]
print "c"
$stdout.puts 1
$stdout.singleton_class.remove_method(:write)

class OnlyWrite
  attr_reader :texts
  def write(text) = (@texts ||= []) << text
end

class WithPuts < OnlyWrite
  def puts(*values) = write(values)
end

[OnlyWrite.new, WithPuts.new].each do |sink|
  $stdout = sink
  puts "a", 1
  print "b"
  $stdout = STDOUT
  p sink.texts
end

File.write("lines.txt", "a\nb\nc\n")
File.foreach("lines.txt") { print $., " " }
File.open("lines.txt") { |file| print while file.gets }
p $.
StringIO.new("x\n").gets
p $_, $.

[-> { $, = 1 }, -> { $; = 1 }, -> { $< = 1 }].each do |assign|
  assign.call
rescue TypeError, NameError => e
  puts e.message
end
p Signal.list["TERM"], Signal.signame(2), Signal.signame(-1)
