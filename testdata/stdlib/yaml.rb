require 'yaml'; require 'set'

def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

%w[
  y n Y yEs nO oN tRUE Null nULL ~
  0o17 017 08 0b11 0x_1F -0x1f +12 1,000 1,00 1_000_
  1__0 1, 0,1 0_1 1e3 1.0e3 1.0e+3 1. .5 -.5
  +.5 . -. 1_0.5 1,0.5 1.5_0 1.e+3 .inf -.INF +.inf
  .NaN -.nan 12:30 12:30:45 -1:30 1:30.5 0:30 12:60 1:2:3:4
  :a
  :"a" ::a :a:b 0x 0b_ 00 -0 0. 09.5 1.2.3
  _1 = 0x1,F 0,7
].each{|s| print s," "; show {YAML.unsafe_load("- #{s}\n")[0]}}
["a: b: c","a: [1, 2","a:\n\t- b","a: 'x","a: 1\n b: 2","- a\nb: 1","a: *x","a: 1\na: 2","a: @x","a: \"\\q\"",
 "a:\n  b: 1\n c: 2","{a: 1","a: 1\nb\nc: 2","a: !foo x","a: !foo [1]","a: !!str 1","a: !!int '1'",
 "a: !!float 1","a: !!binary aGk=","a: !binary aGk=","a: ! 1","a: !ruby/object:Foo {}","a: !ruby/symbol x",
 "a: !ruby/regexp /a/","a: !ruby/range 1..2", "!!set {a, b}","!!omap [a: 1]","a: 2024-01-01","a: 2024-01-01 01:02:03",
 "<<: {a: 1}\nb: 2","a: 1\n<<: [{a: 2, c: 1},{c: 2}]","<<: 1","'<<': {a: 1}","? [1]\n: 2","\uFEFFa: 1",
 "a: \xff","a: \x01","# c","---","--- 1\n--- [","a: !!null ''","a: !!bool yes", "a: &x 1\nb: *x", "a: %x", "a: - b", "a: \"\\/\"", "url: {a: http://x?y=1}", "%YAML 1.2\n---\na: 1","[a:b, c: d, {e:f}]"].each{|s| print s.inspect," "; show {YAML.load(s)}}
show { YAML.load("a: *x",aliases: true) }
show { YAML.safe_load(":a") }
show { YAML.safe_load(":a",permitted_classes: [Symbol],permitted_symbols: [:b]) }
show { YAML.unsafe_load("") }
show { YAML.load("",fallback: 1) }
show { YAML.load(nil) }
show { YAML.load("a: [",filename: "x.yml") }
show { YAML.load("1: a\nb: {c: 1}",symbolize_names: true) }
show { begin;YAML.load("a: b: c");rescue=>e;[e.file,e.line,e.column,e.offset,e.problem,e.context];end }
["y","N","no","~","null","a b","a:b","a:","a #b","a#b","-a","- a","-","?a","1a","1.0","1e3","0o7","08","089","1,000",
 "1:30",":a","<<","=","@a","a'b","a\"b","'a","\"a\"","$5","(a)","/a/b",".5",".a","_a","é","€5","😀","a😀","a ","a\tb",
 "a\n","a\nb","a\n\n","\n","\na"," a\nb","a \nb","a\r\nb","a\e","\u00a0a","a\u200bb","a\u0085b","---","a, b",
 "[a]","a]","%a","*","!", "\xff".b, "é".b,"a".b,"2024-01-01","2024-13-01","word "*20+"end","x"*90,"x"*90+" y",
 "a: "+"word "*20+"end","# "+"word "*20+"end", "word "*20+"end\n","word  "*20+"end","+1","-1","1_0",
 "0x1G"," ","a\n b","true story","a\t\nb", "1."].each{|s| show {{"k"=>s}.to_yaml}}
S=Struct.new(:a,:b);D=Data.define(:a);class O;def initialize;@a=1;@b=[1];end;end;class E;end;x=[1];h={"a"=>1};s="s"
[nil,1,"a",:a,"",[],{},[nil],{nil=>nil},[[]],[[1,[2]]],1e20,1e-5,0.0/0,-1/0.0,10**30,:"a b",:"",:"a: b",:"1",{[1]=>{a: 1},{a: 1}=>[2]},{"a\nb"=>1},{"x"*130=>1},{""=>1,true=>1},[x,x,h,h,s,s],{a: x,b: x},S.new(1,[2]),[D.new(1)],{a: O.new},E.new,1..2,Set[1],/a/i,1r/2,String,RuntimeError.new("x"),"a\nb",
 "a\n\n",["a\n\n",1],"word "*20+"end",[e=[],e], Complex(1,2)].each{|v| show {v.to_yaml}}
show { {"a"=>{"b"=>[1,{"c"=>[2],"d"=>"x\ny"},[3]]}}.to_yaml(indentation: 4) }
show { {"a"=>"word "*20+"e"}.to_yaml(line_width: -1) }
show { {"a"=>"word "*8+"e"}.to_yaml(line_width: 20) }
show { YAML.dump({a: 1},stringify_names: true) }
show { YAML.dump(1,header: true) }
show { YAML.safe_dump({a: 1}) }
show { YAML.safe_dump([x,x]) }
show { YAML.dump_stream(1,[2],nil,{}) }
puts({ "a" => [1, nil, "x", [], :s], 2 => { "c" => "l\nm" } }.to_yaml(canonical: true))

class Listener < Psych::Handler
  def event_location(line, *) = @line = line
  def scalar(text, *) = print("#{@line}:#{text} ")
  def start_sequence(*) = print("[")
  def end_sequence = puts("]")
end
Psych::Parser.new(Listener.new).parse("a: 1\nb:\n  - x\n")
tree = (Psych::Visitors::YAMLTree.create.tap { it << { "a" => [1, "b"] } }).tree
tree.grep(Psych::Nodes::Sequence) { it.style = Psych::Nodes::Sequence::FLOW }
puts tree.yaml
