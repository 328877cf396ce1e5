require "rexml/document"
include REXML

doc = Document.new(<<~XML)
  <?xml version="1.0" encoding="utf-8"?>
  <!-- stock -->
  <shop xmlns:x="urn:x" name="A &amp; B">
    <book id="1" lang="en"><title>Ruby &lt;3 &#233;</title><price>30.5</price><x:note x:by="me">it's</x:note></book>
    <book lang="fr" id="2"><title><![CDATA[<Go>]]></title><price>12</price><tags><tag>a</tag><tag>b</tag></tags></book>
    <pen id="3"/>
    <?audit later?>
  </shop>
XML
root = doc.root
p root, root.name, root.attributes["name"], root["name"], doc.version, doc.encoding, root.elements.size, root.namespaces
p root.elements[1].attributes, root.elements[2].attributes.map { |k, v| [k, v] }, root.elements[1].attributes.to_h.transform_values(&:value)
doc.elements.each("shop/book") { |b| p [b.text("title"), b.elements["price"].text.to_f, b.xpath, b.next_element, b.has_elements?] }
root.each_recursive { print it.expanded_name, " " }
p root.children.map(&:node_type), root.elements.collect("book") { it["id"] }
[
  "//book", "/shop/*[2]", "//book[@lang='fr']/title", "//book[price>20]/@id", "//tag[last()]/text()", "count(//tag)", "sum(//price)",
  "//x:note", "//*[@id and not(@lang)]", "//book[contains(title,'Ruby')]", "//tag/..", "//pen | //book", "//@id",
  "//tag[.='b']/ancestor::book", "//book[1]/following-sibling::*", "string(//price)", "//*[local-name()='note']", "//none",
  "//book[position() < 2]/price/text()", "//*[starts-with(name(), 'ta')]", "//book[tags/tag='a']", "//book[@id=2]", "shop/book/title"
].each { puts "#{it} #{XPath.match(doc, it).inspect}" }
p XPath.first(doc, "//n:note", { "n" => "urn:x" }).text, XPath.first(root, "book[@id=$id]", nil, { "id" => "2" })
XPath.each(root.elements[2], ".//tag") { p it.text }

root.elements["pen"].add_attribute("color", "\"red\" & 'blue'")
root.elements["book/price"].text = 31
root.delete_element("book[2]/tags")
root.add_element("ink", "ml" => "5").add_text("a < b").add_text("!")
root.insert_before(root.elements["pen"], Comment.new(" pens "))
root.elements[1].delete_attribute("lang")
puts doc, root.elements[1].deep_clone
doc.write($stdout, 2)
puts
pretty = Formatters::Pretty.new(4)
pretty.compact = true
pretty.write(doc, text = +"")
puts text

made = Document.new
made.add_element("list").add_element("item").text = "word " * 30
made << XMLDecl.new("1.0", "UTF-8")
made.write(output: $stdout, indent: 1)
puts
feed = Document.new('<feed xmlns="urn:a"><entry>1</entry></feed>')
p feed.get_elements("//entry"), feed.root.namespace, XPath.match(feed, "//a:entry", { "a" => "urn:a" })

["<a><b></a>", "<a x='1' x='2'/>", "text", "<p:a/>"].each do |bad|
  Document.new(bad)
rescue ParseException => e
  puts e.message.lines.first
end
["<a>", "<a/><b/>", "<a>&</a>", "<a b=1/>"].each { |bad| p((Document.new(bad) rescue $!.class)) }
