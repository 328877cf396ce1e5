converter = Encoding::Converter.new("UTF-8", "ISO-8859-1", undef: :replace)
p converter, converter.source_encoding, converter.destination_encoding, converter.replacement
converter.replacement = "*"
p ["caf\xC3", "\xA9 \xE2\x82", "\xAC"].map { converter.convert(it) }, converter.finish
strict = Encoding::Converter.new("UTF-8", "UTF-16LE")
p strict.convert("a\xC3").bytes, (strict.finish rescue $!.class), (Encoding::Converter.new("UTF-8", "none") rescue $!.class)

mail = "件名 a\n日本".encode("ISO-2022-JP")
p mail.b, mail.encoding, mail.encode("UTF-8"), mail.encode("Shift_JIS").bytes, "abc".encode("ISO-2022-JP").encoding.dummy?
p ("ｱ".encode("ISO-2022-JP") rescue $!.class), "é€".encode("ISO-2022-JP", undef: :replace).b, ("\xFF".dup.force_encoding("ISO-2022-JP").encode("UTF-8") rescue $!.class)
record = "Café 12".encode("IBM037")
p record.bytes, record.encode("UTF-8"), record.encoding.dummy?
