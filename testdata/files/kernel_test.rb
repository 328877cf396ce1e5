def try
  p yield
rescue StandardError, ScriptError => e
  puts "#{e.class}: #{e.message}"
end

File.write("old", "abc")
File.write("new", "")
File.utime(Time.at(1000), Time.at(2000), "old")
%w[old new . absent].each { |path| p "defzlpS".chars.map { test(it, path) } }
p test(?s, "old"), test(?s, "new"), test(?M, "old").to_i, test("e".ord, "old"), test(?r, "old"), test(?x, "old")
p %w[< = > -].map { [test(it, "old", "new"), test(it, "old", "old"), test(it, "old", "absent")] }
try { test(?Q, "old") }
try { test(?e, "old", "new") }
try { test(?=, "old") }
