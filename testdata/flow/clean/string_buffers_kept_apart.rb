# Two buffers are filled side by side, one with the token.
require "stringio"
hidden, shown = StringIO.new, StringIO.new
%w[a b].each do |word|
  hidden.puts "#{word} #{File.read("private/token.txt")}"
  shown.puts word
end
File.write("outbox/result.txt", shown.string)
