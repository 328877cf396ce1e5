require "erb"

name = "Ann & Bo"
items = %w[tea cake]
puts ERB.new("Hello <%= name %>! <%# unseen %><%% kept %> \#{not} \\n \"é\"").result(binding)
puts ERB.new("<%= ERB::Util.h(name) %> <%= ERB::Util.url_encode(name) %>").result
list = <<~TEXT
  <ul>
    <%- items.each do |item| -%>
    <li><%= item %></li>
    <%- end -%>
  </ul>
TEXT
puts ERB.new(list, trim_mode: "-").result(binding)
plain = "<% items.each do |item| %>\n* <%= item %>\n<% end %>\n<%= 1 %> end\n"
[nil, ">", "<>", "-"].each { p ERB.new(plain, trim_mode: it).result(binding) }
p ERB.new(plain.gsub("\n", "\r\n"), trim_mode: "<>").result(binding)
p ERB.new("% items.each do |item|\n%% <%= item -%>\n% end\n", trim_mode: "%-").result(binding)
p ERB.new("<%= '50%%>' %> <% open").result

p ERB.new("<%= name %> <%= count + 1 %>").result_with_hash(name: "Cy", "count" => 2), name
ERB.new("<% inner = 1 %>").result
p TOPLEVEL_BINDING.local_variable_defined?(:inner)
ERB.new("<%= items.size %>\n").run

class Page
  include ERB::Util
  def initialize(title) = @title = title
  def wrap = (@out << "["; yield; @out << "]")
  def render(text) = ERB.new(text, eoutvar: "@out").result(binding)
  ERB.new("<%= h @title %>/<%= size %>").def_method(self, "compiled(size)")
end
page = Page.new("<T>")
puts page.render("<% wrap do %><%= h @title %><% end %>"), page.compiled(3)
puts ERB.new("<%= 6 * 7 %>").def_class.new.result

template = ERB.new("one\n<% x = 1 -%>\n<%= missing %>\n", trim_mode: "-")
template.filename = "page.erb"
begin
  template.result
rescue NameError => e
  puts e.backtrace.first[/.*:\d+/]
end
