module RSS
  VERSION = "0.3.2"

  class Error < StandardError; end
  class NotWellFormedError < Error; end
  class InvalidRSSError < Error; end
  class UnsupportedMakerVersionError < Error; end
  class NotSetError < Error; end
  class MissingTagError < InvalidRSSError; end
  class TooMuchTagError < InvalidRSSError; end
  class MissingAttributeError < InvalidRSSError; end
  class NotAvailableValueError < InvalidRSSError; end

  # An element of a feed. Each subclass lists its attributes and children, in the
  # order in which they are written.
  class Element
    NAMESPACES = {
      "rdf" => "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "content" => "http://purl.org/rss/1.0/modules/content/",
      "dc" => "http://purl.org/dc/elements/1.1/", "image" => "http://purl.org/rss/1.0/modules/image/",
      "itunes" => "http://www.itunes.com/dtds/podcast-1.0.dtd", "slash" => "http://purl.org/rss/1.0/modules/slash/",
      "sy" => "http://purl.org/rss/1.0/modules/syndication/", "taxo" => "http://purl.org/rss/1.0/modules/taxonomy/",
      "trackback" => "http://madskills.com/public/xml/rss/module/trackback/", "" => "http://www.w3.org/2005/Atom"
    }.freeze
    DUBLIN_CORE = %w[title description creator subject publisher contributor type format identifier source language relation coverage rights date].freeze

    # Kind is a subclass of Element, or the type of a text: :text, :integer, :boolean, :rfc822 or :w3cdtf.
    Field = Data.define(:tag, :name, :kind, :required, :plural) do
      def initialize(tag:, name:, kind:, required: false, plural: nil) = super
      def nested? = Class === kind

      def convert(value)
        return value unless String === value
        case kind
        when :integer then Integer(value.strip, 10)
        when :boolean then { "true" => true, "false" => false }.fetch(value.strip) { raise ArgumentError }
        when :rfc822 then Time.rfc2822(value.strip)
        when :w3cdtf then Time.w3cdtf(value)
        else value
        end
      end

      def text(value) = CGI.escapeHTML(kind == :rfc822 ? value.rfc2822 : kind == :w3cdtf ? value.w3cdtf : value.to_s)
    end

    class << self
      def attribute_fields = @attribute_fields ||= self == Element ? [] : superclass.attribute_fields.dup
      def child_fields = @child_fields ||= self == Element ? [] : superclass.child_fields.dup
      def content_field = @content_field || (superclass.content_field unless self == Element)

      private

      def attribute(tag, kind = :text, required: false) = attribute_fields << accessor(Field.new(tag, tag[/\w+\z/], kind, required))
      def child(tag, kind = :text, required: false) = child_fields << accessor(Field.new(tag, tag.tr(":", "_"), kind, required))
      def holds_text(kind = :text) = @content_field = accessor(Field.new(nil, "content", kind))

      def accessor(field)
        define_method(field.name) { @values[field.name] }
        define_method("#{field.name}=") { |value| @values[field.name] = field.convert(value) }
        field
      end

      def children(tag, plural, kind)
        name = tag.tr(":", "_")
        child_fields << Field.new(tag, name, kind, false, plural)
        define_method(plural) { @values[name] ||= [] }
        define_method(name) { |index = 0| @values[name]&.[](index) }
      end

      def dublin_core
        DUBLIN_CORE.each do |name|
          kind, plural = name == "date" ? DublinCoreDate : DublinCoreText, name == "rights" ? "dc_rights_list" : "dc_#{name}s"
          child_fields << Field.new("dc:#{name}", "dc_#{name}", kind, false, plural)
          define_method(plural) { @values["dc_#{name}"] ||= [] }
          define_method("dc_#{name}") { @values["dc_#{name}"]&.first&.content }
          define_method("dc_#{name}=") { |value| @values["dc_#{name}"] = value.nil? ? [] : [kind.new.fill("content" => value)] }
        end
      end
    end

    attr_accessor :full_name

    def initialize
      @values = {}
    end

    # Sets fields by name, passing over nil and the names that this element lacks.
    def fill(values)
      fields = [*self.class.attribute_fields, *self.class.content_field, *self.class.child_fields]
      values.each do |name, value|
        field = fields.find { it.name == name.to_s }
        (field.plural ? value : [value]).each { store(field, it) } if field && !value.nil?
      end
      self
    end

    # Takes what a REXML element holds. Without strict, a faulty value is dropped.
    def read(node, strict)
      self.class.attribute_fields.each { |field| take(field, node.attributes[field.tag] || node.attributes[field.name], node, strict) }
      self.class.content_field&.then { take(it, node.has_elements? ? node.children.join : text_of(node), node, strict) }
      node.elements.each do |inner|
        prefix = NAMESPACES.key(inner.namespace)
        next if !inner.prefix.empty? && (prefix.nil? || prefix.empty? && node.namespace != inner.namespace)
        tag = prefix.to_s.empty? ? inner.name : "#{prefix}:#{inner.name}"
        field = self.class.child_fields.find { it.tag == tag } or next
        field.nested? ? store(field, field.kind.new.read(inner, strict)) : take(field, text_of(inner), inner, strict)
      end
      self
    end

    def validate
      absent = missing(self.class.attribute_fields)
      raise MissingAttributeError, "attribute <#{absent.tag}> is missing in tag <#{tag_name}>" if absent
      absent = missing(self.class.child_fields)
      raise MissingTagError, "tag <#{absent.tag}> is missing in tag <#{tag_name}>" if absent
      self.class.child_fields.each { |field| present(field).each(&:validate) if field.nested? }
      true
    end

    def valid?
      validate
    rescue InvalidRSSError
      false
    end

    def tag_name = full_name[/\w+\z/]

    def to_s(_convert = true, indent = "")
      return "" if missing(self.class.attribute_fields) || missing(self.class.child_fields)
      inner = "#{indent}  "
      pairs = declarations + self.class.attribute_fields.flat_map { |field| present(field).map { %(#{field.tag}="#{field.text(it)}") } }
      start = "#{indent}<#{full_name}#{" " unless pairs.empty?}#{pairs.join("\n#{inner}")}"
      text = self.class.content_field&.then { |field| present(field).map { field.text(it) }.first }
      return "#{start}>#{text}</#{full_name}>" if text
      lines = self.class.child_fields.flat_map do |field|
        present(field).map { field.nested? ? it.to_s(false, inner) : "#{inner}<#{field.tag}>#{field.text(it)}</#{field.tag}>" }
      end.reject(&:empty?)
      lines.empty? ? "#{start}/>" : "#{start}>\n#{lines.join("\n")}\n#{indent}</#{full_name}>"
    end

    private

    def declarations = []
    def text_of(node) = node.texts.map(&:value).join
    def present(field) = field.plural ? @values[field.name] || [] : [@values[field.name]].compact
    def missing(fields) = fields.find { it.required && present(it).empty? }

    def store(field, value)
      value = field.kind.new.fill(Hash === value ? value : { content: value }) if field.nested? && !(Element === value)
      value.full_name = field.tag if field.nested?
      field.plural ? (@values[field.name] ||= []) << value : @values[field.name] = field.convert(value)
    end

    def take(field, text, node, strict)
      store(field, text) if text
    rescue ArgumentError
      raise NotAvailableValueError, "value <#{text}> of tag <#{node.name}> is not available." if strict
      store(field, field.kind == :integer ? text.to_i : (Time.parse(text) rescue nil))
    end
  end

  class DublinCoreText < Element
    holds_text
    def value = content
  end

  class DublinCoreDate < DublinCoreText
    holds_text :w3cdtf
  end

  # The outermost element.
  class Root < Element
    attr_writer :version
    attr_accessor :encoding, :standalone

    def version = @version || "1.0"
    def feed_subtype = nil
    def feed_info = [feed_type, feed_version, feed_subtype]
    def to_xml = to_s

    def to_s(*)
      body = super
      body.empty? ? body : %(<?xml version="#{version}"#{%( encoding="#{encoding}") if encoding}#{' standalone="yes"' if standalone}?>\n#{body})
    end

    private def namespaces(*prefixes) = prefixes.map { %(xmlns#{":" unless it.empty?}#{it}="#{NAMESPACES[it]}") }
  end
end

class Time
  def self.w3cdtf(text)
    parts = text.match(/\A\s*(-?\d+)-(\d\d)-(\d\d)(?:T(\d\d):(\d\d)(?::(\d\d(?:\.\d+)?))?(Z|[-+]\d\d:\d\d)?)?\s*\z/i)
    raise ArgumentError, "invalid date: #{text.inspect}" unless parts
    new(*parts[1..5].map(&:to_i), parts[6].to_r, parts[7]&.upcase)
  end

  def w3cdtf = xmlschema(usec.zero? ? 0 : format("%06d", usec).sub(/0+\z/, "").size)
end
