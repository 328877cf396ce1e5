module RSS
  class Error < StandardError; end
  class NotWellFormedError < Error; end
  class InvalidRSSError < Error; end
  class NotSetError < Error; end

  # An element of a feed. A child or an attribute that it lacks reads as nil.
  class Element
    def initialize(element)
      @element = element
    end

    def content = @element.texts.map(&:value).join
    def to_s = @element.to_s

    private

    def all(name) = @element.elements.to_a.select { it.expanded_name == name }
    def parts(name, kind = Element) = all(name).map { kind.new(it) }
    def text(name) = parts(name).first&.content
    def time(name) = text(name)&.then { Time.parse(it) }
    def attribute(name) = @element.attributes[name]
  end

  class Rss < Element
    # What a channel and an item share.
    class Described < Element
      def title = text("title")
      def link = text("link")
      def description = text("description")
      def pubDate = time("pubDate")
      def date = pubDate || dc_date
      def dc_date = time("dc:date")
      def dc_creator = text("dc:creator")
      def categories = parts("category", Detail)
      def category = categories.first
    end

    class Detail < Element
      def domain = attribute("domain")
      def url = attribute("url") || text("url")
      def type = attribute("type")
      def length = attribute("length")&.to_i
      def isPermaLink = attribute("isPermaLink")&.then { it == "true" }
    end

    class Channel < Described
      class Item < Described
        def author = text("author")
        def comments = text("comments")
        def content_encoded = text("content:encoded")
        def guid = parts("guid", Detail).first
        def enclosure = parts("enclosure", Detail).first
        def source = parts("source", Detail).first
      end

      def items = @items ||= parts("item", Item)
      def item(index = 0) = items[index]
      def language = text("language")
      def copyright = text("copyright")
      def generator = text("generator")
      def managingEditor = text("managingEditor")
      def lastBuildDate = time("lastBuildDate")
      def ttl = text("ttl")&.to_i
      def image = parts("image", Detail).first
    end

    def feed_type = "rss"
    def rss_version = attribute("version")
    alias version rss_version
    def feed_version = rss_version
    def channel = @channel ||= parts("channel", Channel).first
    def items = channel ? channel.items : []
    def to_s = "#{@element.document}"
  end

  class RDF < Rss
    def rss_version = "1.0"
    def items = @items ||= parts("item", Channel::Item)
  end

  module Atom
    class Detail < Element
      def href = attribute("href")
      def rel = attribute("rel")
      def type = attribute("type")
      def term = attribute("term")
      def label = attribute("label")
      def name = parts("name").first
      def email = parts("email").first
      def uri = parts("uri").first
    end

    class Moment < Element
      def content = Time.iso8601(super.strip)
    end

    # What a feed and an entry share.
    class Described < Element
      def id = parts("id").first
      def title = parts("title", Detail).first
      def updated = parts("updated", Moment).first
      def links = parts("link", Detail)
      def link = links.first
      def authors = parts("author", Detail)
      def author = authors.first
      def categories = parts("category", Detail)
      def category = categories.first
    end

    class Feed < Described
      class Entry < Described
        def published = parts("published", Moment).first
        def summary = parts("summary", Detail).first
        def content = parts("content", Detail).first
      end

      def feed_type = "atom"
      def feed_version = "1.0"
      def subtitle = parts("subtitle", Detail).first
      def entries = @entries ||= parts("entry", Entry)
      alias items entries
      def entry = entries.first
      def to_s = "#{@element.document}"
    end
  end

  class Parser
    def self.parse(source, *, **) = new(source).parse

    def initialize(source)
      @source = String === source ? source : source.read
    end

    def parse
      root = REXML::Document.new(@source).root
      case root.name
      when "rss" then Rss.new(root)
      when "RDF" then RDF.new(root)
      when "feed" then Atom::Feed.new(root)
      end
    rescue REXML::ParseException => e
      raise NotWellFormedError, "This is not well formed XML\n#{e.message}"
    end
  end

  class Maker
    Guid = Struct.new(:content, :isPermaLink)
    Enclosure = Struct.new(:url, :length, :type)
    Category = Struct.new(:content)

    class Categories < Array
      def new_category = Category.new.tap { self << it; yield it if block_given? }
    end

    class Part
      attr_accessor :title, :link, :description, :date, :author, :id, :language, :copyright, :generator, :lastBuildDate
      alias pubDate date
      alias updated date
      alias pubDate= date=
      alias updated= date=
      alias summary= description=
      alias about= id=

      def guid = @guid ||= Guid.new
      def enclosure = @enclosure ||= Enclosure.new
      def categories = @categories ||= Categories.new
      def time = String === date ? Time.parse(date) : date&.to_time
    end

    class Items < Array
      attr_accessor :do_sort, :max_size

      def new_item = Part.new.tap { self << it; yield it if block_given? }
      def chosen = (do_sort ? sort_by { -it.time.to_f } : self).first(max_size || size)
    end

    attr_reader :channel, :items

    def self.make(version)
      maker = new
      yield maker
      raise Error, "only RSS 2.0 and Atom can be made, not #{version}" unless %w[2.0 rss2.0 atom].include?("#{version}")
      Parser.parse(%(<?xml version="1.0" encoding="UTF-8"?>\n#{"#{version}" == "atom" ? maker.atom : maker.rss}))
    end

    def initialize
      @channel, @items = Part.new, Items.new
    end

    def rss
      need(title: channel.title, link: channel.link, description: channel.description)
      entries = items.chosen.map do |item|
        tag("item", described(item) + [
          tag("author", item.author), *item.categories.map { tag("category", it.content) },
          (tag("enclosure", [], item.enclosure.to_h) if item.enclosure.url), tag("pubDate", item.time&.rfc2822),
          tag("guid", item.guid.content, { isPermaLink: item.guid.isPermaLink }), tag("dc:date", item.time&.iso8601)
        ])
      end
      own = [tag("language", channel.language), tag("copyright", channel.copyright), tag("pubDate", channel.time&.rfc2822),
             tag("lastBuildDate", channel.lastBuildDate&.rfc2822), tag("generator", channel.generator)]
      tag("rss", [tag("channel", described(channel) + own + entries)], { version: "2.0", "xmlns:dc": "http://purl.org/dc/elements/1.1/" })
    end

    def atom
      need(title: channel.title, id: channel.id, updated: channel.time)
      entries = items.chosen.map { tag("entry", entry(it, "summary")) }
      tag("feed", entry(channel, "subtitle") + entries, { xmlns: "http://www.w3.org/2005/Atom" })
    end

    private

    def need(fields)
      absent = fields.select { |_, value| value.nil? }.keys
      raise NotSetError, "required variables of maker.channel are not set: #{absent.join(", ")}" unless absent.empty?
    end

    def described(part) = [tag("title", part.title), tag("link", part.link), tag("description", part.description)]

    def entry(part, summary)
      [(tag("author", [tag("name", part.author)]) if part.author), tag("id", part.id || part.link), (tag("link", [], { href: part.link }) if part.link),
       tag(summary, part.description), tag("title", part.title), tag("updated", part.time&.iso8601)]
    end

    # The body is text, or a list of tags. There is no tag for nil.
    def tag(name, body, attributes = {})
      start = name + attributes.compact.map { |key, value| %( #{key}="#{REXML::Text.normalize(value)}") }.join
      return body && "<#{start}>#{REXML::Text.normalize(body)}</#{name}>" unless Array === body
      body.empty? ? "<#{start}/>" : "<#{start}>\n#{body.compact.map { "  #{it}".gsub(/(?<=>\n)/, "  ") }.join("\n")}\n</#{name}>"
    end
  end
end
