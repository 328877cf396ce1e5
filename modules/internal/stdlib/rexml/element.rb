module REXML
  class Attributes
    include Enumerable

    def initialize(element)
      @element, @table = element, {}
    end

    def get_attribute(name) = @table[name.to_s] || @table.values.find { it.name == name }
    def [](name) = get_attribute(name)&.value

    def []=(name, value)
      value.nil? ? delete(name) : add(Attribute.new(name, Text.normalize(value)))
    end

    def add(attribute)
      attribute.element = @element
      @table[attribute.expanded_name] = attribute
    end
    alias << add

    def delete(name)
      @table.delete(name.is_a?(Attribute) ? name.expanded_name : name.to_s)
      @element
    end

    def each
      return to_enum(:each) unless block_given?
      to_a.each { yield [it.expanded_name, it.value] }
    end

    alias each_pair each
    def each_key(&) = keys.each(&)
    def each_value(&) = to_a.each(&)
    def fetch(...) = to_h.fetch(...)
    def slice(*names) = to_h.slice(*names)
    def values_at(*names) = to_h.values_at(*names)
    def to_hash = to_h
    def get_attribute_ns(namespace, name) = to_a.find { it.name == name && it.namespace == namespace }
    def each_attribute(&) = to_a.each(&)
    def to_a = @table.values
    alias values to_a
    def to_h(&) = to_a.to_h { [it.name, it] }.to_h(&)
    def transform_values(&) = to_h.transform_values(&)
    def keys = to_h.keys
    def key?(name) = keys.include?(name)
    alias has_key? key?
    alias include? key?
    def prefixes = to_a.select { it.prefix == "xmlns" }.map(&:name)
    def size = @table.size
    alias length size
    def empty? = @table.empty?
    def inspect = to_h.inspect
    alias to_s inspect
  end

  class Elements
    include Enumerable

    def initialize(parent)
      @parent = parent
    end

    def to_a(path = nil) = (path ? XPath.match(@parent, path) : @parent.children).grep(Element)
    def each(path = nil, &) = to_a(path).each(&)
    def collect(path = nil, &) = to_a(path).map(&)

    def parent = @parent
    def inject(path = nil, start = nil, &) = start.nil? ? to_a(path).inject(&) : to_a(path).inject(start, &)

    def [](index, name = nil)
      return to_a(index).first unless index.is_a?(Integer)
      raise "index (#{index}) must be >= 1" if index < 1
      to_a(name)[index - 1]
    end

    def []=(index, element)
      (old = self[index]) ? old.replace_with(element) : add(element)
    end

    def add(element = nil) = @parent.add(element.is_a?(Element) ? element : Element.new(element))
    alias << add
    def delete(element) = (element.is_a?(Element) ? element : self[element])&.remove
    def delete_all(path) = to_a(path).each(&:remove)
    def index(element) = (to_a.index(element) || -2) + 1
    def size = to_a.size
    def empty? = to_a.empty?
  end

  class Element < Child
    include Namespace
    include Enumerable
    attr_reader :attributes, :elements
    attr_accessor :context

    def initialize(name = "UNDEFINED", parent = nil, context = nil)
      self.name = Element === name ? name.expanded_name : name
      @children, @attributes, @elements, @context = [], Attributes.new(self), Elements.new(self), context
      name.attributes.each_attribute { attributes.add(it.dup) } if Element === name
      parent&.add(self)
    end

    def children = @children.dup
    alias to_a children
    def each(&) = children.each(&)
    alias each_child each
    def size = @children.size
    alias length size
    def index(child) = @children.index { it.equal?(child) }
    def [](key) = key.is_a?(Integer) ? @children[key] : attributes[key.to_s]

    def add(child)
      @children << adopt(child)
      child
    end
    alias << add
    alias push add

    def delete(child)
      at = index(child) or return
      child.parent = nil
      @children.delete_at(at)
    end

    def insert_before(mark, child) = insert_beside(mark, child, 0)
    def insert_after(mark, child) = insert_beside(mark, child, 1)
    def replace_child(old, child) = insert_before(old, child).delete(old)

    def add_element(element, attributes = nil) = elements.add(element).tap { it.add_attributes(attributes) if attributes }
    def delete_element(element) = elements.delete(element)
    def each_element(path = nil, &) = elements.each(path, &)
    def get_elements(path) = elements.to_a(path)
    def has_elements? = !elements.empty?
    def next_element = parent && parent.children.drop(parent.index(self) + 1).grep(Element).first
    def previous_element = parent && parent.children.take(parent.index(self)).grep(Element).last
    def root = parent.nil? || parent.is_a?(Document) ? self : parent.root
    def root_node = parent ? parent.root_node : self

    def each_recursive(&block)
      elements.each do |element|
        yield element
        element.each_recursive(&block)
      end
      nil
    end

    def each_element_with_attribute(key, value = nil, most = 0, path = nil, &)
      at_most(most, elements.to_a(path).select { value ? it[key] == value : it[key] }).each(&)
    end

    def each_element_with_text(text = nil, most = 0, path = nil, &)
      at_most(most, elements.to_a(path).select { text ? it.text == text : it.has_text? }).each(&)
    end

    def find_first_recursive
      each_recursive { return it if yield it }
    end

    def parent? = true
    def instructions = @children.grep(Instruction)
    def prefixes = namespaces.keys - ["xmlns"]
    def unshift(child) = @children.unshift(adopt(child))
    def delete_at(index) = @children[index]&.remove
    def delete_if = children.each { it.remove if yield it }
    def delete_namespace(prefix = "xmlns") = tap { attributes.delete(prefix == "xmlns" ? prefix : "xmlns:#{prefix}") }

    def ignore_whitespace_nodes = named_by?(:ignore_whitespace_nodes)
    def whitespace = !named_by?(:compress_whitespace)

    def attribute(name, namespace = nil) = namespace ? attributes.get_attribute_ns(namespace, name) : attributes.get_attribute(name)
    def add_attribute(key, value = nil) = key.is_a?(Attribute) ? attributes.add(key) : attributes[key] = value
    def add_attributes(pairs) = pairs.each { |key, value| attributes[key] = value }
    def delete_attribute(key) = attribute(key)&.remove
    def has_attributes? = !attributes.empty?

    def namespaces
      own = attributes.to_a.select { it.prefix == "xmlns" || it.expanded_name == "xmlns" }
      (parent&.namespaces || {}).merge(own.to_h { [it.name, it.value] })
    end

    def namespace(prefix = self.prefix) = prefix.empty? ? namespaces.fetch("xmlns", "") : namespaces[prefix]
    def add_namespace(prefix, uri = nil) = tap { uri ? attributes["xmlns:#{prefix.delete_prefix("xmlns:")}"] = uri : attributes["xmlns"] = prefix }

    def texts = @children.grep(Text)
    def cdatas = @children.grep(CData)
    def comments = @children.grep(Comment)
    def get_text(path = nil) = path ? elements[path]&.get_text : texts.first
    def text(path = nil) = get_text(path)&.value
    def has_text? = !text.nil?

    def text=(text)
      text = Text.new(text.to_s, true) unless text.nil? || text.is_a?(Text)
      old = get_text
      if text.nil? then old&.remove
      elsif old then old.replace_with(text)
      else add(text)
      end
    end

    def add_text(text)
      if text.is_a?(Text) then add(text)
      elsif @children.last.instance_of?(Text) then @children.last << text
      else add(Text.new(text, true))
      end
      self
    end

    def xpath
      return expanded_name unless parent
      alike = parent.elements.select { it.expanded_name == expanded_name }
      "#{parent.xpath}/#{expanded_name}#{"[#{alike.index(self) + 1}]" if alike.size > 1}"
    end

    def clone = Element.new(self)
    def deep_clone = clone.tap { |copy| each { copy.add(it.deep_clone) } }
    def node_type = :element
    def inspect = "<#{[expanded_name, *attributes.to_a.map(&:to_string)].join(" ")}#{@children.empty? ? "/>" : "> ... </>"}"

    def write(output = $stdout, indent = -1, transitive = false, spaced = false)
      kind = transitive ? Formatters::Transitive : Formatters::Pretty
      (indent < 0 ? Formatters::Default.new(spaced) : kind.new(indent, spaced)).write(self, output)
    end

    private

    def at_most(most, list) = most > 0 ? list.first(most) : list

    def named_by?(setting)
      names = document&.context&.[](setting)
      names == :all || Array === names && names.include?(expanded_name)
    end

    def adopt(child)
      child.remove.parent = self
      child
    end

    def insert_beside(mark, child, offset)
      mark = XPath.first(self, mark) if mark.is_a?(String)
      return mark.parent.insert_before(mark, child) if offset == 0 && !mark.parent.equal?(self)
      return mark.parent.insert_after(mark, child) unless mark.parent.equal?(self)
      adopt(child)
      @children.insert(index(mark) + offset, child)
      self
    end
  end

  class Document < Element
    include ExpansionLimits

    attr_reader :expansion

    class << self
      def entity_expansion_limit = Security.entity_expansion_limit
      def entity_expansion_text_limit = Security.entity_expansion_text_limit

      def entity_expansion_limit=(count)
        Security.entity_expansion_limit = count
      end

      def entity_expansion_text_limit=(bytes)
        Security.entity_expansion_text_limit = bytes
      end
    end

    def initialize(source = nil, context = {})
      @expansion = Expansion.new
      super("", nil, context)
      TreeReader.new(source).read_into(self) if source
    end

    def self.parse_stream(source, listener)
      require "rexml/parsers/streamparser"
      Parsers::StreamParser.new(source, listener).parse
    end

    def add(child)
      raise "attempted adding second root element to document" if child.is_a?(Element) && root
      return super unless child.is_a?(XMLDecl)
      @children.grep(XMLDecl).each(&:remove)
      @children.unshift(adopt(child)).first
    end
    alias << add

    def document = self
    def root = @children.grep(Element).first
    def xml_decl = @children.grep(XMLDecl).first || XMLDecl.new
    def doctype = @children.grep(DocType).first
    def version = xml_decl.version
    def encoding = xml_decl.encoding
    def clone = Document.new(nil, context)
    def node_type = :document
    def inspect = @children.empty? ? "<UNDEFINED/>" : "<UNDEFINED> ... </>"
    def stand_alone? = xml_decl.standalone

    def write(stream = $stdout, width = -1, exact = false, spaced = false, code = nil,
              output: stream, indent: width, transitive: exact, ie_hack: spaced, encoding: code)
      target = encoding || self.encoding
      return super(output, indent, transitive, ie_hack) if target.casecmp?("UTF-8")
      output << super(+"", indent, transitive, ie_hack).encode(target)
    end
  end
end
