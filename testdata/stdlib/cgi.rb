def try
  p yield
rescue StandardError, NotImplementedError => e
  puts "#{e.class}: #{e.message}"
end

require "cgi/escape"
require "erb"
all = (32..126).map(&:chr).join + "é\n"
p CGI.escape(all), CGI.escapeURIComponent(all), CGI.escapeHTML(all), ERB::Util.u(all), ERB::Util.h(:"<a>"), ERB::Util.html_escape(nil)
p CGI.unescape(CGI.escape(all)) == all, CGI.unescapeURIComponent("a+%20"), CGI.unescape("%zz%4+%e9%+1"), CGI.unescape("%C3%A9".b)
p CGI.unescapeHTML("&amp;lt;&apos;&quot;&nbsp;&#39;&#x41;&#X41;&#233;&#1114112;&#;&#x;&amp &AMP; &&lt;")
try { CGI.escape(nil) }
include ERB::Util
p h("<")
