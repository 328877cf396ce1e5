def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

require "uri"
u = URI("HTTPS://me:pw@Example.com:8443/a/b/c?x=1&y=a b#top")
show { [u, u.scheme, u.userinfo, u.host, u.port, u.path, u.query, u.fragment, u.request_uri, u.origin, u.normalize, u.select(:host, :port), URI.split(u.to_s), u.is_a?(URI)] }
show { ["", "a/b", "//h", "http://h:80", "http://[::1]:3/", "file:///etc/x", "mailto:a@b.c?subject=x", "urn:a:b", "http://", "http:///x", "x://h:/"].map { v = URI(_1); [v, v.host, v.hostname, v.port, v.path, v.opaque] } }
show { ["a b", "http://h/é", "http://h:x/", "http://h/%zz", "1:2", nil, "http://h/a[1]"].map { URI.parse(_1) rescue $!.message } }
show { ["g", "./g/", "/g", "//g", "?y", "#s", "", ".", "..", "../../../g", "g/../h?q", "urn:x"].map { URI.join("http://a/b/c/d?q", _1).to_s } }
show { ["http://a/b/c/e", "http://a/x", "http://b/", "http://a/b/c/d?z", "http://a/b/c/"].map { URI("http://a/b/c/d").route_to(_1).to_s } }
show { [URI::HTTPS.build(host: "h", path: "/p", query: "a=1"), URI::HTTP.build([nil, "h", 81, "/", nil, nil]), URI::MailTo.build(to: "a@b.c", headers: [%w[subject x]]).headers, URI::File.build(path: "/x")] }
show { u.dup.tap { _1.query = "é <"; _1.fragment = nil; _1.path = "/z"; _1.host = "o"; _1.port = 443 } }
show { u.dup.path = "z" }
show { u.dup.host = "a/b" }
show { [URI.encode_www_form(a: [1, 2], "b c": "é&~*", d: nil), URI.encode_www_form([%w[a b]]), URI.decode_www_form("a=1&b+c=%C3%A9&d&&e=%"), URI.encode_uri_component("a b"), URI.decode_uri_component("a+%20")] }
show { URI.decode_www_form_component("%") }
show { [URI::RFC2396_PARSER.escape("a b/é%"), URI::DEFAULT_PARSER.escape("a&b", /&/), URI::DEFAULT_PARSER.unescape("a%20+%"), URI.extract("see http://a.b/c?d#e, or mailto:x@y.z", %w[http]), "a@b.c".match?(URI::MailTo::EMAIL_REGEXP)] }
show { [URI("http://A") == URI("http://a:80/"), { URI("http://a") => 1 }[URI("http://a")]] }
p "see http://u@a.b:80/c?d=1#e, or (mailto:a@b.c) and ftp://x_y/z.".scan(URI::RFC2396_PARSER.make_regexp)
p URI.extract("at https://a.b/c_(d). And http://[::1]/x|y, HTTP://e.f", %w[http https]), URI("mailto:a@b.c?subject=Hi%20you&body=x").to_mailtext
