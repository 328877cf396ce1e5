## a computed name
File.send(ARGV.first, "a") #=> File.delete, File.read, File.open, File.foreach, system, `
## a pattern
File.send("de#{ARGV.first}", "a") #=> File.delete
## too few arguments for a function
Object.new.send(ARGV.first)
## a public name
1.public_send(ARGV.first, "a")
## a number is no program
1.send(ARGV.first, 2)
## a table of names
OPS = { "plus" => :+, "minus" => :- }.freeze
ARGV.first.send(OPS[ARGV.last], ARGV.pop)
ARGV.first.send(OPS.fetch(ARGV.last), ARGV.pop)
## a name that was tested
op = ARGV.first
case op
when "+", "-" then 1.send(op, ARGV.last)
end
1.send(op, ARGV.last) if %w[+ -].include?(op)
## a name that changes after its test
def go(op)
  case op
  when "+"
    op = ARGV.pop
    1.send(op, ARGV.last) #=> system, `, open
  end
end
go(ARGV.first)
## a name that is changed in place
name = +"rea"
[name].each { |s| s.replace("x") }
File.public_send(name, "a", "b") #=> File.delete, File.read, File.open, File.foreach, File.write
## constants
Object.const_get("File").delete("a") #=> File.delete
Object.const_get(ARGV.first).read("a") #=> File.read
Object.const_get("#{ARGV.first}Handler").read("a")
## instance variables
o = Object.new
o.instance_variable_set("@#{ARGV.first}", File)
o.instance_variable_get(:@x).delete("a") #=> File.delete
## subjects
DIR = "tmp"
File.delete("#{DIR}/#{ARGV.first}.log") #=> File.delete tmp/*.log
File.read(File.join(DIR, "a")) #=> File.read tmp/a
%w[a b].each { |name| File.read(name) } #=> File.read a|b
File.read(ARGV.first) #=> File.read ?
File.delete("a", *ARGV) #=> File.delete ?
## a subject that is changed through unknown text
path = +"a"
(ARGV.first || path) << "b"
File.read(path) #=> File.read ?
## names that are zipped and grouped
%w[+ -].zip([1, 2]).each { |op, n| ARGV.first.send(op, ARGV.last) }
%i[+ -].group_by { 1 }.each { |_, ops| ARGV.first.send(ops.first, ARGV.last) }
