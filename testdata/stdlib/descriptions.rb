require "csv"
require "date"
require "net/http/status"

p CSV.new($stdout), CSV.new("é".encode("ISO-8859-1"), skip_blanks: true, liberal_parsing: true), CSV.new("a", headers: true)
CSV.open("a.csv", "w") { p it }

["8 Mar 10pm EST", "2025-03-08T10:11:12.5+01:00", "Sat, 8 Mar 2025 10:00:00 GMT", "3/8/25", "2025-W10-6", "2025-067"].each { p Date._parse(it) }
p Net::HTTP::STATUS_CODES

%w[x86_64-linux x86_64-linux-gnu arm64-darwin-23 arm64-darwin23 x64-mingw-ucrt java universal-darwin x86-mswin32 i686-linux
   aarch64-linux-musl x86_64-pc-linux-gnu x64-mingw32 x86_64-freebsd13.2].each { |name| p Gem::Platform.new(name).then { [it.to_s, it.to_a] } }
p Gem::Platform.new("ruby")
platforms = %w[x86_64-linux x86_64-linux-gnu x86_64-linux-musl universal-darwin arm64-darwin-23].map { Gem::Platform.new(it) }
platforms.each { |one| p platforms.map { one === it } }
puts Gem::Requirement.new("~> 1.4", "!= 1.5").inspect.sub(/0x\h+/, "")

[1r, 2i, Time.utc(2000), [1, "a"]].each do |value|
  case value
  in 2 then nil
  in 3 then nil
  end
rescue NoMatchingPatternError => e
  puts e.message
end
