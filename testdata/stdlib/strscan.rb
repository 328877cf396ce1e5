def try
  p yield
rescue StandardError, NotImplementedError => e
  puts "#{e.class}: #{e.message}"
end

require "strscan"
s = StringScanner.new("3.14 héllo wörld\n-0x1f 42")
p s, s.scan(/(?<whole>\d+)\.(?<part>\d+)(?<no>x)?/), s[0], s[1], s[:part], s["no"], s[-2], s[9], s.captures, s.named_captures, s.values_at(0, -1, 2), s.size, s
try { s[:other] }
p s.scan(/x/), s.matched?, s.matched, s[0], s.pre_match, s.named_captures
try { s.unscan }
p s.skip(" "), s.check(/h/), s.match?(/h./), s.getch, s.getch, s.pos, s.charpos, s.peek(3), s.unscan.pos
p s.exist?(/w/), s.check_until("w"), s.scan_until(/ö/), s.pre_match, s.post_match, s.matched_size, s.skip_until(/\n/), s.bol?
p s.scan_integer(base: 16), s.scan_integer, s.peek_byte, s.scan_byte, s.dup.scan_integer, s.rest, s.rest_size, s.get_byte
p s.terminate, s.eos?, s.getch, s.peek(1), s.scan(/x*/), (s << "ab").scan_full(/a/, false, false), s.search_full(/b/, true, true)
try { s.pos = 99 }
try { s.scan(1) }
s.string = +"ab"
s.pos = -1
p s.check(/\Ab/), s.check(/(?<=a)b/)
s.string.clear
p s.scan(//), s.rest, s.eos?, s.bol?
fixed = StringScanner.new("ab", fixed_anchor: true)
p fixed.getch, fixed.check(/\Ab/), fixed.check(/(?<=a)b/)
