def try
  p yield
rescue StandardError, NotImplementedError => e
  puts "#{e.class}: #{e.message.lines.first.chomp}"
end

require "optparse"
parser = OptionParser.new do |o|
  o.banner = "Usage: tool [options]"
  o.separator ""
  o.separator "Options:"
  o.on("-v", "--[no-]verbose", "Say more", "and more")
  o.on("-n", "--count N", Integer, "How many")
  o.on("-r", "--ratio=R", Float)
  o.on("--list a,b", Array, "Items")
  o.on("-t", "--type TYPE", %i[text binary table], "Kind")
  o.on("-l", "--level [LEVEL]", "Placed")
  o.on("--color[=WHEN]", "Optional")
  o.on("--dry-run") { :dry }
  o.on("--no-cache")
  o.on("-q", "Quiet")
  o.on("-o FILE", String)
  o.on("--id ID", /\A\d+\z/)
  o.on("--flag B", TrueClass)
  o.on("--a-very-long-option-name-indeed VALUE", "Wraps")
  o.on("-x", "--another-very-long-option-name VALUE", "Wraps too")
  o.on("-y", "--just-about-the-width VALUE", "Edge")
  o.on("-z", "--just-over-the-widths VALUES", "Edge")
  o.accept(Symbol) { |text| text.to_sym }
  o.on("--sym S", Symbol)
  o.on_tail("-h", "--help", "This")
  o.on_head("--first")
end
puts parser
["-v a --count 3 b", "--no-verbose -n5 -r 1.5", "--list a,,b --type bin", "-t t", "-t x", "-l", "-l 3 x", "-l -v", "--color x", "--color=never", "--dry_run --no-cache",
 "-vqo out -- -n", "--cou=0x10", "--co 1", "-n", "-n x", "--count=x", "-nx", "--verbose=1", "--zzz", "-w", "-vw", "--id 12", "--id 1x", "--flag no", "--sym a -", "-d", "--d-r", "-o -v", "-n -3"].each do |line|
  found = {}
  try { [parser.parse(line.split, into: found), found] }
end
argv = %w[-q run -v]
p parser.order!(argv), argv

begin
  OptionParser.new { |o| o.on("--priority LEVEL") }.parse(%w[--priorty low])
rescue OptionParser::InvalidOption => e
  puts e.message
end

{
  %w[--count 3] => ->(o) { o.on("--count", Integer) },
  %w[--dry_run] => ->(o) { o.on("--dry_run") },
  %w[--port 9] => ->(o) { o.on("--port P") { raise OptionParser::InvalidArgument, "#{it} is too low" } },
  %w[--port=9] => ->(o) { o.on("--port P") { raise OptionParser::InvalidArgument } },
  %w[--halp] => ->(o) { o.on("--format F") },
  %w[--part 1/2] => ->(o) { o.on("--part P", Numeric) }
}.each do |argv, declare|
  found = {}
  p((OptionParser.new(&declare).parse(argv, into: found) rescue $!.message), found)
end
puts OptionParser.new("Use") { it.on("-a", "--a_name_that_is_longer_than_its_column=VALUE", "one", "two") }
p %w[-a rest].extend(OptionParser::Arguable).getopts("a")
