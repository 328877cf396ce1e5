def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

%w[d +5d #x 08b 10.2f e g s -5s .1s p 3c].each do |directive|
  [-255, 2**70, 1.5, "12", "é✓", nil, 1r / 3].each { |value| show { format("<%#{directive}>", value) } }
end
["%", "%y", "% %", "%1$s %s", "%s %1$s", "%*d|", "%.*f", "%2$*1$d|", "%5", "%3$s", "%5 d", "%%"].each { |template| show { template % [-4, 2] } }
["%<a>03d", "%5{a}", "%<a>5.1f", "%{b}", "%{n}", "%<a", "%<a>s %s"].each { |template| show { format(template, a: 1, n: nil) } }
printf("%s and %s\n", :a, [1])

%w[C* c2 s>* L2 q* n* V* U w G e x2C C2X C@4 y].each do |template|
  show { [300, 2**64 + 5].pack(template) }
  show { "\xC3\xA9\x80\x01\xFF\xFE\0\0\0".unpack(template) }
end
%w[a3 A9 Z* B* b3 B20 H* h3 m m0 m3 M M3 u].each do |template|
  ["01 1f9\0", "é=\n \n" * 9].each { |text| show { [text].pack(template).then { [_1, _1.encoding, _1.unpack(template)] } } }
end
show { ["YQ=", "Y Q\n==YQ", "YWJj"].map { _1.unpack1("m") } }
show { "YQ=".unpack1("m0") }
show { "abc".unpack("C a", offset: 1) }
show { "abc".unpack("C*") { print _1, " " } }
show { [1].pack("@3 C # a comment", buffer: +"a") }
show { ["é".codepoints.pack("U*").encoding, [1, 1].pack("CU").encoding] }
