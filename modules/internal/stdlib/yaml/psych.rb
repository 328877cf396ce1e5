module Psych
  autoload :Nodes, "psych/nodes"
  autoload :Coder, "psych/nodes"
  autoload :Handler, "psych/nodes"
  autoload :Parser, "psych/nodes"
  autoload :Visitors, "psych/nodes"

  class << self
    def parse_stream(source, filename: nil, &) = Nodes::Stream.read(source, filename, &)
    def parse(source, filename: nil) = parse_stream(source, filename:).children.first || false
    def parse_file(path, fallback: false) = parse(File.read(path), filename: path) || fallback
    def load_tags = @load_tags ||= {}
    def dump_tags = @dump_tags ||= {}
    def domain_types = @domain_types ||= {}
    def add_tag(tag, kind) = (load_tags[tag], dump_tags[kind] = kind.name, tag)
    def add_domain_type(domain, type, &block) = domain_types["tag:#{type}"] = domain_types["tag:#{domain}:#{type}"] = ["tag:#{domain}:#{type}", block]
  end
end

class Object
  def self.yaml_tag(tag) = Psych.add_tag(tag, self)
end
