# -*- encoding: binary -*-
p __ENCODING__, ["a", "\xFF", "é", "\u00e9", "\\u\xFF", ?a, %w[a][0], "\xFF#{1}", "a".freeze].map(&:encoding)
p "é".size, "\u00e9".size, [255].pack("C") == "\xFF", { "\xFF" => 1 }[255.chr]
p "a\xFF" =~ /\xFF/, "a\377" =~ /\377/, /a/.inspect
p <<A.encoding, "\u00e9".encoding
\xFF
A
