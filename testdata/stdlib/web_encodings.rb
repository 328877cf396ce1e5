require "cgi"
require "uri"

p URI.encode_www_form({ a: "é" }, "ISO-8859-1"), URI.encode_www_form([%w[a 表]], Encoding::Shift_JIS)
p URI.decode_www_form("a=%E9", "ISO-8859-1").map { |_, text| [text.encoding, text.encode("UTF-8")] }
p CGI.unescape("%E9", "ISO-8859-1").encoding, CGI.unescape("%E9", "US-ASCII").encoding
