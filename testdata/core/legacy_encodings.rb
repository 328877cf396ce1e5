require "csv"

def show
  p yield
rescue EncodingError, ArgumentError, RangeError => e
  puts "#{e.class}: #{e.message}"
end

{
  "Windows-1251" => "Привет", "KOI8-R" => "Привет", "ISO-8859-2" => "Łódź", "ISO-8859-15" => "5 €", "CP850" => "Größe", "macRoman" => "café",
  "Shift_JIS" => "請求書 ｶﾅ 表〜", "Windows-31J" => "髙橋①", "EUC-JP" => "請求書ｶ丂", "EUC-KR" => "청구서", "CP949" => "똠방",
  "GBK" => "发票 a", "GB18030" => "发票😀", "Big5" => "發票十"
}.each do |name, text|
  old = text.encode(name)
  p [old, old.encoding, old.size, old.valid_encoding?, old.encode("UTF-8") == text, old.codepoints]
  p [old.reverse, old[1], old[-2..], old.chop, old.index(old[-1]), old.ord.chr(name), old.dump].map { String === it ? it.b : it }
end

table = "表,a\\".encode("Shift_JIS")
show { [table.index("\\"), table.split(","), table.count("\\"), table.end_with?("\\"), table.upcase, table.ljust(6, ".")] }
show { "Привет".encode("CP1251").upcase.encode("UTF-8") }
show { "€".encode("Shift_JIS") }
show { "①".encode("Shift_JIS", undef: :replace) }
show { "é".encode("Windows-1251") }
broken = "a\x82".dup.force_encoding("Shift_JIS")
show { [broken, broken.valid_encoding?, broken.size, broken.scrub, broken.encode("UTF-8", invalid: :replace)] }
show { broken.encode("UTF-8") }
show { 0x8220.chr("Shift_JIS") }
p Encoding::SJIS, Encoding::Shift_JIS, Encoding::SHIFT_JIS, Encoding::WINDOWS_1251, Encoding::MacRoman, Encoding.find("cp932").names

File.write("old.csv", "名前,額\n表,5\n", encoding: "Windows-31J")
p File.size("old.csv"), CSV.read("old.csv", encoding: "CP932:UTF-8"), File.readlines("old.csv", encoding: "CP932").map(&:size)
p CSV.read("old.csv", encoding: "CP932").map { |row| row.map { it.encode("UTF-8") } }
