require 'json'

def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

['', ' ', '{', '[', '[1', '[1,', '[1,]', '[1 2]', '{"a"', '{"a" 1}', '{"a":', '{"a":}','{"a":1','{"a":1,','{"a":1,}','{"a":1 "b":2}',"{a: 1}",
 "{'a': 1}",'{1}','nul','tru e','NaN','-Infinity','Infinity','-','-a','01','-01','1.','1.e3','1e','1e+','2.5x','[2.]','.5','+1','"abc','"a\\',"\"a\nb\"",
 "\"a\tb\"","\"a\\\nb\"",'"\u12"','"\u12zz"','"\ud800"','"\ud800a"','"\ud800\u0041"','"\udc00"','"\q\/"','1 2',"{\n  \"a\": 1,\n  \"b\": oops more\n}",'/* a */ [1, // x
2]','/* a','/ 1','// a','1 // a','[1] /','x'*50,'é'*50,"\uFEFF{}",'-0','-0.0','1e400','1E2',"\"\xff\"","\0","[\0]",'<html> x', '[}', '{]', '{"a":1}}', "[1,\n]", '["é", x]','{,}'].each{|s| print s.inspect,"  "; show {JSON.parse(s)}}
show { JSON.parse(nil) }
show { JSON.parse(1) }
show { JSON.parse('['*101+']'*101) }
show { JSON.parse('[[]]',max_nesting: 1) }
show { JSON.parse('{"a":1,"a":2}',allow_duplicate_key: false) }
show { JSON.parse('{"a":1,"a":2}') }
show { JSON.parse('1',foo: 1) }
show { JSON.parse('[1.5]',decimal_class: String) }
show { JSON.parse("\"a\nb\"",allow_control_characters: true) }
show { JSON.generate(0.0/0) }
show { JSON.generate([1/0.0]) }
show { JSON.generate("\xff") }
show { JSON.generate("\xff".b) }
show { JSON.generate("é".b) }
show { a=[];a<<a;a.to_json }
show { JSON.generate([1e20,1e16,1e15,1e14,123456789012345680.0,1e-4,1e-5,1.5e-7,1e-6,1e-10,1e100,-0.0,1.2345e25,1.234567e-5,1.25, -2.125, 7.5, 1234567890123456.0,1.5e15]) }
show { JSON.generate("\u2028/\b\e",script_safe: true) }
show { JSON.generate("é😀",ascii_only: true) }
show { JSON.generate(Object.new,strict: true) }
show { JSON.generate([:a,{1=>2}],strict: true) }
show { JSON.generate({nil=>1,1.5=>2,[1]=>3}) }
show { JSON.generate({a: 1,"a"=>2}) }
show { JSON.generate({a: 1,"a"=>2},allow_duplicate_key: false) }
show { JSON.pretty_generate([[],{},{a: []}]) }
show { JSON.generate([1,{a: 1}],indent: "  ") }
show { JSON.generate({a: 1},indent: 2) }
show { JSON.pretty_generate({a: [1]},indent: "\t",depth: 1) }
show { JSON.load("") }
show { JSON.load(nil) }
show { JSON.load("[NaN]") }
show { JSON.load('[1,{"a":2}]',proc{|x| p x}) }
show { JSON.dump(0.0/0) }
show { JSON.dump([[1]],1) }
show { JSON.dump({a: 1},script_safe: true) }
show { JSON("[1]") }
show { JSON[[1]] }
class A; def to_json(*a)=1;end; show {[A.new].to_json}
show { begin;JSON.parse("\n x");rescue=>e;[e.line,e.column];end }
show { 1.to_json(1) }
show { JSON.generate(1,foo: 1) }
show { JSON.parse!("NaN") }
show { JSON.generate([[1]],max_nesting: 1) }
show { JSON.generate(BasicObject.new) }

show { JSON.parse("{\"\xbf\": 1}", symbolize_names: true) }
show { JSON.generate({ "\xbf".b.to_sym => 1 }) }
