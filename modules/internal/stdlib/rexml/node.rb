module REXML
  class ParseException < RuntimeError
    attr_reader :line, :position

    def initialize(message, line = nil, position = nil, rest = "")
      super(line ? "#{message}\nLine: #{line}\nPosition: #{position}\nLast 80 unconsumed characters:\n#{rest.tr("\n", " ")}" : message)
      @line, @position = line, position
    end
  end

  class UndefinedNamespaceException < ParseException; end

  module Node; end

  class Child
    include Node
    attr_accessor :parent

    def document = parent&.document
    def next_sibling = parent && parent[parent.index(self) + 1]
    def previous_sibling = parent && (at = parent.index(self)) > 0 ? parent[at - 1] : nil
    alias next_sibling_node next_sibling
    alias previous_sibling_node previous_sibling
    def next_sibling=(other)
      parent.insert_after(self, other)
    end

    def previous_sibling=(other)
      parent.insert_before(self, other)
    end

    def parent? = false
    def index_in_parent = parent.index(self) + 1
    def remove = tap { parent&.delete(self) }
    def replace_with(other) = tap { parent.replace_child(self, other) }
    def clone = dup.tap { it.parent = nil }
    def deep_clone = clone
    def to_s = Formatters::Default.new.render(self)
    def write(output, _indent = -1, _transitive = false, _spaced = false) = Formatters::Default.new.write(self, output)
  end

  class Text < Child
    include Comparable
    include Expandable
    ESCAPES = { "&" => "&amp;", "<" => "&lt;", ">" => "&gt;", '"' => "&quot;", "'" => "&apos;" }.freeze
    UNESCAPES = ESCAPES.invert.freeze

    def self.normalize(text, _doctype = nil, _filter = nil) = text.to_s.gsub(/[&<>"']/, ESCAPES)

    def self.unnormalize(text, doctype = nil) = (doctype&.document&.expansion || Expansion.new).expand(text, doctype&.declared)

    def initialize(text, respect_whitespace = false, parent = nil, raw = false)
      text = text.squeeze(" \n\t") unless respect_whitespace
      @escaped = raw ? text : Text.normalize(text.gsub(/\r\n?/, "\n"))
      parent&.add(self)
    end

    def value = expanded { document }

    def value=(text)
      @escaped = Text.normalize(text)
    end

    def <<(text) = tap { @escaped += Text.normalize(text) }
    def to_s = @escaped
    def <=>(other) = to_s <=> other.to_s
    def empty? = @escaped.empty?
    def inspect = @escaped.inspect
    def xpath = "#{parent.xpath}/text()"
    def node_type = :text
  end

  class CData < Text
    def initialize(text, _respect_whitespace = true, parent = nil) = super(text, true, parent, true)
    def value = @escaped

    def value=(text)
      @escaped = text
    end
  end

  class Comment < Child
    attr_accessor :string
    alias to_s string

    def initialize(string, parent = nil)
      @string = string
      parent&.add(self)
    end

    def node_type = :comment
  end

  class Instruction < Child
    attr_accessor :target, :content

    def initialize(target, content = nil)
      @target, @content = target, content
    end

    def node_type = :processing_instruction
  end

  class DocType < Child
    SYSTEM = "SYSTEM"
    PUBLIC = "PUBLIC"
    attr_accessor :declared

    # It is given its text, in one or two pieces, or else a list of its parts.
    def initialize(first, rest = nil)
      name, kind, *literals = first
      @text, @declared = [name, kind, *literals.compact.map { %("#{it}") }, *(rest if String === rest)].compact.join(" "), {}
    end

    def external_id = @text[/\A\S+\s+(SYSTEM|PUBLIC)/, 1]
    def public = (literals.first if external_id == PUBLIC)
    def system = literals[external_id == PUBLIC ? 1 : 0]
    private def literals = @text[/[^\[]*/].scan(/"([^"]*)"|'([^']*)'/).map(&:join)

    def entity(name) = @declared[name]
    def name = @text[/[^\s\[]+/]
    def to_s = "<!DOCTYPE #{@text}>"
    def node_type = :doctype
  end

  class XMLDecl < Child
    attr_accessor :version, :standalone
    attr_writer :encoding

    DEFAULT_VERSION = "1.0"
    DEFAULT_ENCODING = "UTF-8"
    attr_reader :hidden

    def self.default = new.tap(&:nowrite)
    def nowrite = @hidden = true
    def dowrite = @hidden = false
    def stand_alone? = standalone

    def initialize(version = "1.0", encoding = nil, standalone = nil)
      @version, @encoding, @standalone = version, encoding, standalone
    end

    def encoding = (@encoding || "UTF-8").upcase

    def to_s
      text = "<?xml version='#{version}'#{" encoding='#{encoding}'" if @encoding}#{" standalone='#{standalone}'" if standalone}?>"
      hidden ? "" : parent&.context&.[](:prologue_quote) == :quote ? text.tr("'", '"') : text
    end

    def node_type = :xmldecl
  end

  module Namespace
    attr_reader :name, :prefix, :expanded_name

    def name=(expanded)
      @expanded_name = expanded.to_s
      @prefix, _, @name = @expanded_name.rpartition(":")
    end

    def local_name = name
    def fully_expanded_name = expanded_name
    def has_name?(other) = other == (other.include?(":") ? expanded_name : name)
  end

  class Attribute
    include Expandable
    include Namespace
    attr_accessor :element
    alias parent element

    def initialize(name, escaped = "", element = nil)
      self.name = name
      @escaped, @element = escaped, element
    end

    def value = expanded { element&.document }
    def to_s = @escaped
    def namespace = prefix.empty? ? "" : element.namespace(prefix)
    def remove = element.attributes.delete(expanded_name)
    def xpath = "#{element.xpath}/@#{expanded_name}"
    def node_type = :attribute

    def to_string
      return %(#{expanded_name}="#{@escaped.gsub('"', "&quot;")}") if element&.document&.context&.[](:attribute_quote) == :quote
      "#{expanded_name}='#{@escaped.gsub("'", "&apos;")}'"
    end
    alias inspect to_string
  end
end
