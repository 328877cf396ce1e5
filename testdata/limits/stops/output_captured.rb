require "stringio"
$stdout = StringIO.new
loop { puts "x" * 1_000 }
