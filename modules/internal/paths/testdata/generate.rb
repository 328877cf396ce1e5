# Prints cases.json, with CRuby's answers: ruby generate.rb > cases.json
require "json"
paths = ["", ".", "..", "/", "a", "a/", "/a", "a//b/", "./a", "../a", "a/..", "a/.", "../..", "/..", ".a", "a.", "a.b.c", ".a.b", "a.b/c", "./"]
cases = []
paths.each do |a|
  cases << ["one", a, "", 0, [File.basename(a), File.basename(a, ".*"), File.basename(a, "a"), File.extname(a), File.dirname(a), *Pathname(a).descend.map(&:to_s)]]
  paths.first(14).each do |b|
    relative = (Pathname(a).relative_path_from(b).to_s rescue "")
    cases << ["two", a, b, 0, [File.join(a, b), (Pathname(a) + b).to_s, relative]]
  end
end
names = %w[a A .a ab a/b a/.b a/c/b .a/b é * - a.rb]
%w(* ? a* *b ** **/b **/* a/* a/**/b .* [a-c] [^a] [!a]* [a-] [a \\* \\a {a,é} {a,{b,ab}}* {a *.rb).product([0, 1, 2, 4, 6, 8, 16]) do |pattern, flags|
  cases << ["match", pattern, names.join(" "), flags, names.select { File.fnmatch?(pattern, it, flags) }]
end
puts "[", cases.map { |kind, a, b, flags, want| JSON.generate({ kind:, a:, b:, flags:, want: }) }.join(",\n"), "]"
