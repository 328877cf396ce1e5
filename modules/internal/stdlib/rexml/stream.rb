module REXML
  module StreamListener
    def tag_start(_name, _attributes) = nil
    def tag_end(_name) = nil
    def text(_text) = nil
    def cdata(_text) = nil
    def comment(_text) = nil
    def instruction(_target, _content) = nil
    def xmldecl(_version, _encoding, _standalone) = nil
    def doctype(_name, _kind, _first, _second) = nil
    def doctype_end = nil
    def entitydecl(_parts) = nil
  end

  module SAX2Listener
    def start_document = nil
    def end_document = nil
    def start_prefix_mapping(_prefix, _uri) = nil
    def end_prefix_mapping(_prefix) = nil
    def start_element(_uri, _local, _name, _attributes) = nil
    def end_element(_uri, _local, _name) = nil
    def characters(_text) = nil
    def cdata(_text) = nil
    def comment(_text) = nil
    def processing_instruction(_target, _content) = nil
    def xmldecl(_version, _encoding, _standalone) = nil
    def doctype(_name, _kind, _first, _second) = nil
    def progress(_position) = nil
  end

  module Parsers
    class StreamParser
      include ExpansionLimits

      def expansion = @parser.expansion

      def initialize(source, listener)
        @parser, @listener = BaseParser.new(source), listener
      end

      def parse
        while @parser.has_next?
          kind, first, second, third, fourth = @parser.pull
          case kind
          when :start_element then @listener.tag_start(first, second.transform_values { @parser.unnormalize(it) })
          when :end_element then @listener.tag_end(first)
          when :text then @listener.text(@parser.unnormalize(first))
          when :cdata then @listener.cdata(first)
          when :comment then @listener.comment(first)
          when :processing_instruction then @listener.instruction(first, second)
          when :xmldecl then @listener.xmldecl(first, second, third)
          when :start_doctype then @listener.doctype(first, second, third, fourth)
          when :end_doctype then @listener.doctype_end if @listener.respond_to?(:doctype_end)
          when :entitydecl then @listener.entitydecl([first, second])
          end
        end
      end
    end

    class PullEvent
      def initialize(event)
        @event = event
      end

      def [](*place) = @event.drop(1)[*place]
      def event_type = @event[0]
      def start_element? = event_type == :start_element
      def end_element? = event_type == :end_element
      def text? = event_type == :text
      def cdata? = event_type == :cdata
      def comment? = event_type == :comment
      def instruction? = event_type == :processing_instruction
      def xmldecl? = event_type == :xmldecl
      def doctype? = event_type == :start_doctype
      def entitydecl? = event_type == :entitydecl
      def error? = false
      def inspect = "#{event_type}: #{@event.drop(1).inspect}"
    end

    class PullParser
      include ExpansionLimits

      def expansion = @parser.expansion

      def initialize(source)
        @parser = BaseParser.new(source)
      end

      def has_next? = @parser.has_next?
      def empty? = @parser.empty?
      def peek(depth = 0) = event(@parser.peek(depth))
      def pull = event(@parser.pull)
      def unshift(event) = @parser.unshift([event.event_type, *event[0..]])
      def each = (yield pull while has_next?)
      private def event(parts) = PullEvent.new(parts[0] == :text ? [:text, parts[1], @parser.unnormalize(parts[1])] : parts)
    end

    class SAX2Parser
      include ExpansionLimits

      def expansion = @parser.expansion

      def initialize(source)
        @parser, @listeners, @open, @scopes = BaseParser.new(source), [], [], [{}]
      end

      # Takes any of the kind of event, a list of names, and an object that listens.
      def listen(*filters, &block)
        kind = filters.shift if Symbol === filters[0]
        names = filters.shift if Array === filters[0]
        kind ||= :start_element if block
        @listeners << [kind, names, block, filters[0]]
      end

      def deafen(listener = nil, &block) = @listeners.reject! { listener ? it[3].equal?(listener) : it[2].equal?(block) }

      def parse
        tell(:start_document, nil)
        while @parser.has_next?
          kind, first, second, third, fourth = @parser.pull
          case kind
          when :start_element then start_element(first, second)
          when :end_element then end_element(first)
          when :text then tell(:characters, @open.last, @parser.unnormalize(first))
          when :cdata then tell(:cdata, @open.last, first)
          when :comment then tell(:comment, @open.last, first)
          when :processing_instruction then tell(:processing_instruction, @open.last, first, second)
          when :xmldecl then tell(:xmldecl, nil, first, second, third)
          when :start_doctype then tell(:doctype, nil, first, second, third, fourth)
          end
          tell(:progress, nil, @parser.position)
        end
        tell(:end_document, nil)
      end

      private

      def start_element(name, attributes)
        declared = attributes.select { |key, _| key.match?(/\Axmlns(:|\z)/) }.transform_keys { it[6..] }
        @open << name
        @scopes << declared
        declared.each { |prefix, uri| tell(:start_prefix_mapping, name, prefix, uri) }
        tell(:start_element, name, *names(name), attributes)
      end

      def end_element(name)
        tell(:end_element, name, *names(name))
        @open.pop
        @scopes.pop.each_key { tell(:end_prefix_mapping, name, it) }
      end

      def names(name)
        prefix, local = name.include?(":") ? name.split(":", 2) : [nil, name]
        [@scopes.reverse.find { it.key?(prefix) }&.[](prefix), local, name]
      end

      def tell(event, element, *arguments)
        @listeners.each do |kind, names, block, listener|
          next unless (kind.nil? || kind == event) && (names.nil? || names.any? { it === element })
          block ? block.call(*arguments) : listener.public_send(event, *arguments)
        end
      end
    end
  end
end
