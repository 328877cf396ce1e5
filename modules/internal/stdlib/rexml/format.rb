module REXML
  module Formatters
    class Default
      # Spaced puts a space before the slash of an empty element.
      def initialize(spaced = false)
        @empty_end = spaced ? " />" : "/>"
      end

      def write(node, output) = output << render(node)

      def render(node, _level = 0)
        case node
        when Document then node.map { render(it) }.join
        when Element
          tag = start_tag(node, node.attributes.to_a.sort_by(&:name))
          node.size == 0 ? "#{tag}#{@empty_end}" : "#{tag}>#{node.map { render(it) }.join}</#{node.expanded_name}>"
        when CData then "<![CDATA[#{node}]]>"
        when Comment then "<!--#{node}-->"
        when Instruction then "<?#{[node.target, *node.content].join(" ")}?>"
        else node.to_s
        end
      end

      private

      def start_tag(element, attributes) = "<#{[element.expanded_name, *attributes.map(&:to_string)].join(" ")}"
    end

    # Indents inside tags, so that no text changes.
    class Transitive < Default
      def initialize(indentation = 2, spaced = false)
        super(spaced)
        @indentation = indentation
      end

      def render(node, level = 0)
        return super unless Element === node && !(Document === node)
        tag, gap = start_tag(node, node.attributes.to_a), "\n#{" " * level}"
        return "#{tag}#{gap}#{@empty_end}" if node.size == 0
        "#{tag}#{gap}>#{node.map { render(it, level + @indentation) }.join}</#{node.expanded_name}#{gap}>"
      end
    end

    class Pretty < Default
      attr_accessor :compact, :width

      def initialize(indentation = 2, spaced = false)
        super(spaced)
        @indentation, @width, @compact = indentation, 80, false
      end

      def render(node, level = 0)
        margin = " " * level
        case node
        when Document then node.reject { it.instance_of?(Text) }.map { render(it) }.reject(&:empty?).join("\n")
        when Element then margin + element(node, level)
        when CData, Comment then margin + super
        when Text then wrap(node.to_s.gsub(/\s+/, " "), width - level).map { margin + it }.join("\n")
        else super
        end
      end

      private

      def element(node, level)
        tag, close = start_tag(node, node.attributes.to_a), "</#{node.expanded_name}>"
        return "#{tag}#{@empty_end}" if node.size == 0
        line = node.map { render(it) }.join if compact && node.all?(Text)
        return "#{tag}>#{line}#{close}" if line && line.size < width
        shown = node.reject { it.is_a?(Text) && it.to_s.strip.empty? }
        "#{tag}>\n#{shown.map { "#{render(it, level + @indentation)}\n" }.join}#{" " * level}#{close}"
      end

      def wrap(text, room)
        lines = []
        while text.size > room && (space = text.rindex(" ", room))
          lines << text[0, space]
          text = text[space + 1..]
        end
        lines << text
      end
    end
  end
end
