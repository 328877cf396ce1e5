# Long non-ASCII strings are indexed through remembered offsets. Several such
# strings grow, shrink and change here, and each must agree with its own chars.
seed = 7
roll = ->(n) { (seed = seed * 48_271 % 2_147_483_647) % n }
parts = ["a", "é", "✓", "🎉", "\xE2", "\x9C", "\x93"]
strings = Array.new(8) { Array.new(150) { parts[roll.(4)] }.join }
wrong = total = 0
3000.times do
  s = strings[roll.(8)]
  case roll.(8)
  when 0, 1, 2 then s << parts[roll.(7)]
  when 3 then s.slice!(s.size - 1, 1)
  when 4 then s[roll.(s.size)] = parts[roll.(4)]
  when 5 then strings[roll.(8)] = s.dup
  when 6 then s.setbyte(roll.(s.bytesize), 97)
  end
  chars = s.chars
  at, n = roll.(chars.size), roll.(80)
  wrong += 1 unless s.size == chars.size && s[at] == chars[at] && s[at, n] == chars[at, n].join
  wrong += 1 unless s[at - chars.size] == chars[at] && s[chars.size + 1, 1].nil?
  found = chars.drop(at).index("🎉")
  wrong += 1 unless s.index("🎉", at) == (found && found + at)
  total += s.size
end
p wrong, total
