require 'csv'; require 'stringio'

def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

[%(a,"b\n), %(a\nb,c"d\n), %(a\n"b"c,d\n), %(a\nb\r\nc\n), %(a\r\nb\nc\r\n), %(a\r\n"b"\nc\r\n), %(a\rb\r), %(a, "b"\n), %("a" ,b\n), "a\n\xff\n", %("a\nb",c\n"d), %(a,"b\r\nc"\nd\n), "\n\n", ",", "a,\n", "\uFEFF\"a\",b", %("a\\"b",c), %("a"b"c,d",e), %(a,"b,c), %("a""b" c,d),%(a\n"b"\r\n), "\r", "a\n\rb\n"].each{|s| print s.inspect," "; show {CSV.parse(s)}; print "   "; show {CSV.parse(s,liberal_parsing: true)}}
show { CSV.parse(%("a\\"b",c),liberal_parsing: {backslash_quote: true}) }
show { CSV.parse(%(a,""b"",c),liberal_parsing: {double_quote_outside_quote: true}) }
show { CSV.parse(%( a , "b" ,  ,\t\n),strip: true) }
show { CSV.parse(%(a\t b \t\tc\n),strip: true,col_sep: "\t") }
show { CSV.parse("a b  c",col_sep: " ") }
show { CSV.parse("a",foo: 1) }
show { CSV.parse(nil) }
show { CSV.parse("a",col_sep: "") }
show { CSV.parse("a",quote_char: "ab") }
show { CSV.parse('"a",b',quote_char: nil) }
show { CSV.parse(%(a,,""),nil_value: 0,empty_value: 1) }
show { CSV.parse(%("abcd"\n),field_size_limit: 3) }
show { CSV.parse(%(abcd\n),max_field_size: 3) }
show { CSV.parse("#a\n #b\nc#\n",skip_lines: "#") }
show { CSV.parse("a",{col_sep: ";"}) }
show { CSV.parse("a,b\n\n1\n1,2,3\n",headers: true).map(&:to_a) }
show { CSV.parse("",headers: true).headers }
show { CSV.parse("a,b",headers: true).then{[_1.headers,_1.to_s,_1.to_a]} }
show { CSV.parse("a,b\n1,2",headers: true) }
show { CSV.parse("a,b\n1,2",headers: true,return_headers: true).to_a }
show { CSV.parse("1,2",headers: "A,B",return_headers: true,header_converters: :symbol).map(&:to_a) }
show { CSV.parse("A b!, Éx-y ,\n1,2,3",headers: true,header_converters: :symbol).headers }
show { CSV.parse("\na\n1",headers: true).map(&:to_a) }
show { CSV.new("a,b\n",headers: true) }
show { c=CSV.new("a\n1\n",headers: true);[c.headers,c.shift,c.headers,c.lineno,c.line,c.row_sep,c.inspect,c.shift,c.eof?] }
show { CSV.parse_line("") }
show { CSV.parse_line("\n") }
show { CSV.parse("a"){} }
show { CSV.parse("a\n1",headers: true)[0].fetch("x") }
show { CSV.parse("a,a\n1,2",headers: true)[0].then{[_1.to_h,_1.to_a,_1["a"],_1["a",1],_1.index("a",1),_1.headers[0].frozen?, _1[0..1]]} }
show { CSV.generate_line([nil,""," a","a\rb"],force_quotes: true) }
show { CSV.generate_line([nil]) }
show { CSV.generate_line([""],quote_empty: false) }
show { CSV.generate_line([]) }
show { CSV.generate_line([1,2],force_quotes: [1]) }
show { CSV.generate_line(["a;","b"],col_sep: ";;") }
show { CSV.generate{_1<<{a: 1}} }
show { CSV.generate{_1<<1} }
show { CSV.generate(headers: true){_1<<["a"];_1<<{"a"=>1}} }
show { CSV.generate(headers: ["a"],write_headers: true){} }
show { CSV.generate(headers: true){_1<<{a: 1}} }
show { CSV.generate_lines([[1],[2]]) }
show { CSV.generate_line([nil,""],write_nil_value: "N",write_empty_value: "E") }
show { CSV.generate(headers: true,write_headers: true){_1<<CSV::Row.new(["a"],[1])} }
show { CSV.generate_line([[1,2],{a: 1}]) }
show { CSV.generate(headers: ["b","a"]){_1<<CSV::Row.new(["a","b"],[1,2])} }
