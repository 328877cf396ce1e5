def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

show { "\xff" =~ /a/ }
show { "\xff".match?(/a/) }
show { "\xff".b =~ /é/ }
show { "\xff".gsub("a","b") }
show { "\xffa".sub("a","b") }
show { "\xffa".scan("a") }
show { /a/.encoding }
show { /é/.encoding }
show { /\u0041/.fixed_encoding? }
show { /\u00e9/.options }
show { /a/n.options }
show { /\xff/n.encoding }
show { /\xff/n.options }
show { /a/u.options }
show { /\p{L}/.encoding }
show { Regexp.new("a\n/\t\0\\/ \x7f é\u200b") }
show { Regexp.new("a\n/\t\0").to_s }
show { /(?i:a)/.to_s }
show { /(?i:a)(b)/.to_s }
show { /(?i)a/.to_s }
show { /(?mix-:a)/.to_s }
show { /a #c/x.to_s }
show { Regexp.new("a","z") }
show { Regexp.new(/a/i, 2) }
show { Regexp.union }
show { Regexp.union(/a/i,"b.",:c) }
show { Regexp.union(1) }
show { Regexp.escape("a b\n-#/\t\f\v") }
show { Regexp.escape("a").encoding }
show { Regexp.allocate.source }
show { Regexp.allocate.inspect[0,8] }
show { /a/.send(:initialize,"b") }
show { Regexp.new("a").send(:initialize,"b") }
m=/(?<a>.)(?<b>x)?/.match("éb")
show { m }
show { m[:c] }
show { m.begin(3) }
show { m.begin(-1) }
show { m.offset(:b) }
show { m[-3] }
show { m[-1] }
show { m[-2] }
show { m.deconstruct_keys([:a,:z,:b]) }
show { m.deconstruct_keys([:a,:z]) }
show { m.deconstruct_keys(1) }
show { m.deconstruct_keys(["a"]) }
show { m.values_at(0,-1,0..4,:a,9) }
show { m.match(5) }
show { m[nil] }
show { m.values_at(-3) }
show { "a".gsub("a"){$~.regexp} }
show { "a".sub(/a/) }
show { "a".sub(1,"") }
show { "a".match(nil) }
show { "a"=~"a" }
show { "a".sub(/a/,'\k<x>') }
show { "a".sub(/a/,'\k<x') }
show { "ab".sub(/(a)(x)?/,'\+|\9|\q|\\') }
show { "ab".sub(/(?<n>a)/,'\1|\0') }
show { s=+"aa"; s.gsub(/a/){s<<"x"} }
show { Regexp.new("a",timeout: -1) }
show { /a/.match(1) }
show { /a/===1 }
show { Regexp.new("\xff") }
show { Regexp.new("\xff".b) }
show { "é"=~Regexp.new("\xff".b) }
show { "a".scan(1) }
show { MatchData.new }
show { MatchData.allocate }
show { "a".gsub(/a/,nil) }
show { Regexp.new('\xff') }
