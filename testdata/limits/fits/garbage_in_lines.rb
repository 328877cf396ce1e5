# prints: 3000
require "stringio"
text = ("x" * 99_999 + "\n") * 100
p 15.times.sum { StringIO.new(text).each_line.count + text.each_line.count }
