require "optparse"
require "optparse/date"
require "optparse/time"
require "optparse/uri"

parser = OptionParser.new do |o|
  o.on("--day D", Date)
  o.on("--at T", Time)
  o.on("--url U", URI)
end
[%w[--day 2020-01-02 --url http://a/b --at 2020-01-01T00:00:00Z], %w[--day never], %w[--at=never]].each do |argv|
  parser.parse(argv, into: found = {})
  p found
rescue OptionParser::ParseError => e
  puts e.message
end

argv = %w[-a -b 1 --foo file]
p OptionParser.getopts(argv, "ab:cd:", "foo", "bar:x", "baz:"), argv
p OptionParser.new.getopts(%w[--n 2], "", "n:1", symbolize_names: true)
