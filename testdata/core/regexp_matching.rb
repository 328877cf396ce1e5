def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

show { ["héllo" =~ /l/, $~, $`, $', $&, :héllo =~ /o/, /x/ =~ nil, $~] }
show { [/l/.match("héllo", 3).begin(0), /l/.match("héllo", -2).offset(0), /l/.match("héllo", -9), //.match("é", 9), //.match?("é", 9), //.match?("é", 1)] }
show { "ab".match(/(a)(x)?(b)/).then { [_1[1..], _1[1, 2], _1[-1], _1[1.9], _1.to_a, _1.byteoffset(3), _1.match_length(2), $+] } }
show { "ab".match("(?<x>a)") { |m| m.named_captures(symbolize_names: true) } }
show { /(?<x>a)|(?<x>b)/.then { [_1.named_captures, _1.names, _1.match("b")[:x], _1.match("a").named_captures, _1.match("b")] } }
show { "2024-03" =~ /(?<y>\d+)-(?<m>\d+)/ && Regexp.last_match(:m) + Regexp.last_match(1) }
show { /(?<word>\w+)/ =~ "a b" && word }
show { case :abc when /b(.)/ then $1 end }
show { %w[a1 b c2].grep(/\d/) { $& } }
show { "ab".match(/(?<a>.)(?<b>.)/) in { a: "a", b: } }
show { text = +"abc"; m = text.match(/b/); text.replace("xyz"); [m.string, m.string.frozen?, m.pre_match, m[0]] }
show { ["a".match(/a/) == "a".match(/a/), "a".match(/a/).hash == "a".match(/a/).hash, "a".match(/a/).dup[0]] }
show { ["héé".scan(//), "a1b22".scan(/([a-z])(\d)?/), $~, "aaa".scan("aa"), "ab".scan("")] }
show { found = []; "a1b2".scan(/(\w)(\d)/) { |a, b| found << [a, b, $~.begin(0)]; "z" =~ /z/ }; [found, $~] }
show { ["héé".gsub(//, "-"), "abc".gsub(/b*/, "X"), "abc".gsub("", "-"), "a\nb\n".gsub(/^/, ">"), "a\nb\n".gsub(/$/, "<"), "aaa".gsub(/\Ga/, "b")] }
show { "abc".gsub(/(?<m>b)/, '[\0|\&|\`|\'|\k<m>|\\\\|\é]'.dup) }
show { ["a.b".gsub(".", '\0\0'), "a.b".sub(".") { $~.pre_match }, "ab".gsub(/a\K/, "-")] }
show { ["cat".gsub(/[ac]/, "a" => 1), "cat".gsub(/./, Hash.new { |_, k| k.upcase }), "a1".gsub(/(\d)/) { $1.to_i + 1 }, "a".gsub(/a/) { '\0' }] }
show { "a b".gsub(/\w/).with_index { |m, i| m * (i + 1) } }
show { "a b".gsub(/\w/).to_a }
show { text = +"aba"; [text.sub!(/x/, ""), text.gsub!("a", "é").equal?(text), text, text.sub!(/b/) { _1.upcase }] }
show { "a".freeze.gsub!(/x/, "") }
show { "a1b2".gsub(/\d/) { break _1 } }
show { "a1b2".gsub(/\d/) { |d| d.gsub(/./) { "<#{$&}>" } } }
show { ["\xFFa".b.gsub(/a/, "b"), "a".gsub(/a/, "\xFF".b).encoding, "\xFF".b.match?(/\xFF/n), "é".b.scan(/./), "é".b.gsub(/[^a]/n) { "%%%02X" % _1.ord }] }
show { "éa".gsub(/a/, "\xFF".b) }
show { [/a/ == /a/, /a/ == /a/i, /a/.eql?(Regexp.new("a")), { /a/ => 1 }[/a/], /a/.frozen?, Regexp.new("a").frozen?, /a/i.dup, /a/.dup.frozen?] }
show { inner = /a|b/i; [/x#{inner}/, /#{inner}/.to_s, /#{"/"}/, %r{a/b}.source, /a\/b/.source, /#{1}/m.options] }
show { [Regexp.new("a", "im"), Regexp.new("a", true), Regexp.new("a", Regexp::EXTENDED | Regexp::MULTILINE), Regexp.compile("a", timeout: 2).timeout] }
show { [Regexp.union("a.", /b/i), Regexp.union(%w[a b]), Regexp.union(:a), Regexp.union(/a/m), Regexp.union("é", "a").encoding] }
show { Regexp.new("(") }
show { Regexp.new("a/[", "i") }
show { [Regexp.linear_time?(/a+/), Regexp.linear_time?('(a)\1'), Regexp.try_convert("a"), Regexp.timeout] }
show { Class.new(Regexp) { def initialize(word) = super("^#{word}$") }.new("a").match?("a") }
p "a-_ b".scan(Regexp.new("[[[:alpha:]]-_]+"))
