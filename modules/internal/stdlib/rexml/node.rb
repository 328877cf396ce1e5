module REXML
  class ParseException < RuntimeError
    attr_reader :line, :position

    def initialize(message, line = nil, position = nil)
      super(line ? "#{message}\nLine: #{line}\nPosition: #{position}" : message)
      @line, @position = line, position
    end
  end

  class Child
    attr_accessor :parent

    def document = parent&.document
    def next_sibling = parent && parent[parent.index(self) + 1]
    def previous_sibling = parent && (at = parent.index(self)) > 0 ? parent[at - 1] : nil
    alias next_sibling_node next_sibling
    alias previous_sibling_node previous_sibling
    def remove = tap { parent&.delete(self) }
    def replace_with(other) = tap { parent.replace_child(self, other) }
    def clone = dup.tap { it.parent = nil }
    def deep_clone = clone
    def to_s = Formatters::Default.new.render(self)
  end

  class Text < Child
    include Comparable
    ESCAPES = { "&" => "&amp;", "<" => "&lt;", ">" => "&gt;", '"' => "&quot;", "'" => "&apos;" }.freeze
    UNESCAPES = ESCAPES.invert.freeze

    def self.normalize(text) = text.to_s.gsub(/[&<>"']/, ESCAPES)

    def self.unnormalize(text)
      text.gsub(/\r\n?/, "\n").gsub(/&(?:#(\d+)|#x(\h+)|\w+);/) { $1 || $2 ? [$1&.to_i || $2.hex].pack("U") : UNESCAPES.fetch($&, $&) }
    end

    def initialize(text, respect_whitespace = false, parent = nil, raw = false)
      text = text.squeeze(" \n\t") unless respect_whitespace
      @escaped = raw ? text : Text.normalize(text.gsub(/\r\n?/, "\n"))
      parent&.add(self)
    end

    def value = Text.unnormalize(@escaped)

    def value=(text)
      @escaped = Text.normalize(text)
    end

    def <<(text) = tap { @escaped += Text.normalize(text) }
    def to_s = @escaped
    def <=>(other) = to_s <=> other.to_s
    def empty? = @escaped.empty?
    def inspect = @escaped.inspect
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
    def initialize(text)
      @text = text
    end

    def name = @text[/[^\s\[]+/]
    def to_s = "<!DOCTYPE #{@text}>"
    def node_type = :doctype
  end

  class XMLDecl < Child
    attr_accessor :version, :standalone
    attr_writer :encoding

    def initialize(version = "1.0", encoding = nil, standalone = nil)
      @version, @encoding, @standalone = version, encoding, standalone
    end

    def encoding = (@encoding || "UTF-8").upcase
    def to_s = "<?xml version='#{version}'#{" encoding='#{encoding}'" if @encoding}#{" standalone='#{standalone}'" if standalone}?>"
    def node_type = :xmldecl
  end

  module Namespace
    attr_reader :name, :prefix, :expanded_name

    def name=(expanded)
      @expanded_name = expanded.to_s
      @prefix, _, @name = @expanded_name.rpartition(":")
    end
  end

  class Attribute
    include Namespace
    attr_accessor :element
    alias parent element

    def initialize(name, escaped = "", element = nil)
      self.name = name
      @escaped, @element = escaped, element
    end

    def value = Text.unnormalize(@escaped)
    def to_s = @escaped
    def namespace = prefix.empty? ? "" : element.namespace(prefix)
    def remove = element.attributes.delete(expanded_name)
    def node_type = :attribute

    def to_string
      return %(#{expanded_name}="#{@escaped.gsub('"', "&quot;")}") if element&.document&.context&.[](:attribute_quote) == :quote
      "#{expanded_name}='#{@escaped.gsub("'", "&apos;")}'"
    end
    alias inspect to_string
  end
end
