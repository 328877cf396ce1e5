require "rexml/document"

["<a", "", "<a x=1/>", "<a x/>", "<a x='1/>", "<a x='1'y='2'/>", "<a>&</a>", "<p:a/>", "<a><!-- x</a>", "<a><![CDATA[x</a>", "<a></a", "<a><b x='1'</a>"].each do |text|
  p((REXML::Document.new(text).to_s rescue $!.message.lines.first))
end
p((REXML::Document.new("<a><b></a>") rescue $!.message))

text = '<?xml version="1.0" encoding="UTF-8"?><r xmlns:n="urn:n"><i id="1">a  <b>é</b></i><i id="2"/><n:j/></r>'
document = REXML::Document.new(text)
p [[2, true], [-1, false, true], [2, false, true]].map { |settings| (+"").tap { REXML::Document.new(text).write(it, *settings) } }
p (+"").tap { document.write(output: it, encoding: "ISO-8859-1") }.b
p REXML::Document.new(text, prologue_quote: :quote, compress_whitespace: :all).to_s
p %w[//b/following::* //b/ancestor::*/@id //b/ancestor::* //n:j/preceding-sibling::* //n:j/preceding::* namespace-uri(//n:j) floor(2.5) round(2.5)].map { REXML::XPath.match(document, it).map(&:to_s) }
root = document.root
p root.elements[2, "i"].to_s, root.elements.inject("i", 0) { |n, _| n + 1 }, root.attributes.prefixes, REXML::Element.new(root).to_s
root.each_element_with_attribute("id", nil, 1, "i") { p it }

[REXML::DocType.new(["plist", "PUBLIC", "-//A//EN", "http://x"]), REXML::DocType.new("plist", 'SYSTEM "x.dtd"')].each do |doctype|
  made = REXML::Document.new.tap { it << REXML::XMLDecl.default }.tap { it << doctype }
  made.add_element("plist")
  p made.to_s, REXML::Document.new(made.to_s).doctype.then { [it.name, it.public, it.system] }
end
