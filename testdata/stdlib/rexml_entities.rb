require "rexml/document"
require "rexml/parsers/pullparser"

def try
  p yield
rescue StandardError, ScriptError => e
  puts "#{e.class}: #{e.message}"
end

XML = '<!DOCTYPE r [<!ENTITY a "&b;&b;&b;"><!ENTITY b "&c;&c;&c;"><!ENTITY c "xx">]><r k="&b;">&a;&amp;</r>'
p REXML::Security.entity_expansion_limit, REXML::Document.entity_expansion_text_limit
document = REXML::Document.new(XML)
p [document.entity_expansion_count, document.root.text, document.root.text, document.entity_expansion_count, document.root["k"], document.entity_expansion_count]
try { REXML::Document.new(XML).tap { it.entity_expansion_limit = 3 }.root.text }
try { REXML::Document.new(XML).tap { it.entity_expansion_text_limit = 3 }.root.text }
[12, 13].each do |limit|
  REXML::Security.entity_expansion_limit = limit
  try { REXML::Document.new(XML).root.text }
  try { REXML::Parsers::PullParser.new(XML).tap { |parser| parser.pull while parser.has_next? }.entity_expansion_count }
end
[18, 19].each do |limit|
  REXML::Security.entity_expansion_text_limit = limit
  try { REXML::Document.new(XML).root.text }
end
