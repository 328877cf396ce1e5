def try
  p yield
rescue StandardError, NotImplementedError => e
  puts "#{e.class}: #{e.message}"
end

require "shellwords"
["a 'b c' \"d\\\"e\\n\" f\\ g '' x\\", " a\\\nb\t\"a\\\nb\"", "a 'b c", "'b c", "a\"", "ab  \"cd ef", ""].each { |line| try { line.shellsplit } }
["", "a b", "é=$x*", "a\nb", "a/b-c_d.e,f:g+h@", 12, "a\0"].each { |word| try { Shellwords.escape(word) } }
p ["a b", :c, 1].shelljoin, Shellwords.join([]), Shellwords.shellwords("a b")
