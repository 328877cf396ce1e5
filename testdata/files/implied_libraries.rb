# Some libraries load others, and scripts come to rely on that.
require "csv"
p StringScanner.new("a1").scan(/\w/)

require "erb"
p CGI.escapeHTML("<")

require "pathname"
Pathname("src").find do |path|
  Find.prune if path.basename.to_s == "cart"
  puts path
end
