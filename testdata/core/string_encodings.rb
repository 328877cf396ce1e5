def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

%w[US-ASCII BINARY ISO-8859-1 Windows-1252 UTF-16LE UTF-16 UTF-32BE].each do |name|
  ["aé€🎉", "a\xE3\x81b", "é".b].each do |s|
    show { s.encode(name) }
    show { s.encode(name, invalid: :replace, undef: :replace).bytes }
  end
  show { "\xFF\xFEa\0\x80\0\0\0".encode("UTF-8", name, invalid: :replace, undef: :replace) }
  show { "a\0\xE9\0".dup.force_encoding(name).then { [_1.size, _1.valid_encoding?, _1.ascii_only?, _1.dump] } }
end
show { "<é>\"".encode("US-ASCII", xml: :attr) }
show { "éü".encode("US-ASCII", fallback: { "é" => "e" }) }
show { "éü".encode("US-ASCII", fallback: ->(char) { "U#{char.ord}" }) }
show { ["a\r\nb\r".encode(universal_newline: true), "a\n".encode(newline: :crlf)] }
show { "a".encode("nonsense") }
show { "a".dup.force_encoding("nonsense") }
begin
  "\xE3a".encode("UTF-16LE")
rescue Encoding::InvalidByteSequenceError => e
  p e.error_bytes, e.readagain_bytes, e.incomplete_input?, e.source_encoding, e.destination_encoding_name
end
show { "a\xFF\xE3\x81b".then { [_1.scrub, _1.scrub("?"), _1.scrub { |bytes| bytes.unpack1("H*") }] } }
show { %i[nfc nfd nfkc nfkd].map { "ﬁé\u0301".unicode_normalize(_1).codepoints } }
show { ["é".unicode_normalized?, "e\u0301".unicode_normalized?] }
show { "é" + "é".b }
show { [("a" + "é".b).encoding, ("".b << "é").encoding, "é" == "é".b, "a" == "a".b, "é" <=> "é".b] }
show { [Encoding::BINARY, Encoding::UTF_8.names, Encoding.find("utf-8").equal?("".encoding), Encoding::CP1252.name, Encoding::UTF_16.dummy?] }
show { [Encoding.default_external, Encoding.default_internal, Encoding.find("locale"), Encoding.aliases["BINARY"]] }
things = ["", "a", "é", "é".b, "a".encode("US-ASCII"), :a, :é, /a/, Encoding::UTF_8, Encoding::US_ASCII, Encoding::BINARY, 1]
things.each { |a| p things.map { |b| Encoding.compatible?(a, b)&.name } }
show { Encoding::Nonsense }
