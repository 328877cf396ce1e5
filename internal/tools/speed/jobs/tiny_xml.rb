# Opens an XML file of four bytes, so nearly all of its time goes to loading REXML.
require "rexml/document"
puts REXML::Document.new(File.read("tiny.xml")).root.name
