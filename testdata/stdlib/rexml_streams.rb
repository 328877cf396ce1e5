require "rexml/document"
require "rexml/parsers/pullparser"
require "rexml/parsers/sax2parser"
require "rexml/sax2listener"
require "rexml/streamlistener"

XML = %(<?xml version="1.0"?><!DOCTYPE a [<!ENTITY co "A &amp; B">]><a xmlns="urn:a" xmlns:x="urn:x" k="1 &lt; 2"><!--c--><x:b>&co;</x:b><c/><![CDATA[<>]]><?go on?></a>)

class Printer
  include REXML::StreamListener
  def tag_start(name, attributes) = p([name, attributes])
  def tag_end(name) = p([:end, name])
  def text(text) = p(text)
  def cdata(text) = p([:cdata, text])
end
File.write("a.xml", XML)
File.open("a.xml") { REXML::Document.parse_stream(it, Printer.new) }

pull = REXML::Parsers::PullParser.new(XML)
p pull.peek.xmldecl?
p pull.pull while pull.has_next?

class Counter
  include REXML::SAX2Listener
  def end_element(uri, local, name) = p([:end, uri, local, name])
end
sax = REXML::Parsers::SAX2Parser.new(XML)
sax.listen(:start_element, %w[a c]) { |uri, local, _, attributes| p [uri, local, attributes] }
sax.listen(:characters) { p it }
sax.listen(Counter.new)
sax.parse

p REXML::Document.new(XML).root.elements[1].text
p REXML::Document.new("<a> <b/> </a>", ignore_whitespace_nodes: :all).to_s
bomb = (1..9).map { %(<!ENTITY e#{it} "#{"&e#{it - 1};" * 9}">) }.join
p((REXML::Document.new(%(<!DOCTYPE a [<!ENTITY e0 "x">#{bomb}]><a>&e9;</a>)).root.text rescue $!.class))
p((REXML::Document.parse_stream("<a><b></a>", Class.new { include REXML::StreamListener }.new) rescue $!.class))
