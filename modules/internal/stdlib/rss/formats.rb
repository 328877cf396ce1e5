module RSS
  class Rss < Root
    # What a podcast and its episodes share.
    class Podcast < Element
      class Image < Element
        attribute "href", required: true
      end

      class Owner < Element
        child "itunes:name"
        child "itunes:email"
      end

      class Category < Element
        attribute "text", required: true
        children "itunes:category", "itunes_categories", self
      end

      class Duration < Element
        holds_text
        def value = content
        def hour = parts[0]
        def minute = parts[1]
        def second = parts[2]
        private def parts = content.split(":").inject(0) { |sum, part| sum * 60 + part.to_i }.then { [it / 3600, it / 60 % 60, it % 60] }
      end

      def self.itunes(*names) = names.each { child "itunes:#{it}" }
      def itunes_explicit? = { "true" => true, "yes" => true, "explicit" => true, "false" => false, "no" => false, "clean" => false }[itunes_explicit]
      def date = pubDate || dc_date
    end

    class Category < Element
      attribute "domain"
      holds_text
    end

    class Channel < Podcast
      Category = Rss::Category

      class Image < Element
        %w[url title link].each { child it, required: true }
        %w[width height].each { child it, :integer }
        child "description"
      end

      class Item < Podcast
        Category = Rss::Category

        class Guid < Element
          attribute "isPermaLink", :boolean
          holds_text
          def PermaLink? = isPermaLink != false
        end

        class Source < Element
          attribute "url", required: true
          holds_text
        end

        class Enclosure < Element
          attribute "url", required: true
          attribute "length", :integer, required: true
          attribute "type", required: true
        end

        %w[title link description].each { child it }
        children "category", "categories", Category
        child "source", Source
        child "enclosure", Enclosure
        %w[comments author].each { child it }
        child "pubDate", :rfc822
        child "guid", Guid
        child "content:encoded"
        dublin_core
        itunes "author", "block", "explicit", "keywords", "subtitle", "summary"
        child "itunes:duration", Podcast::Duration
        child "itunes:image", Podcast::Image
        %w[season episode].each { child "itunes:#{it}", :integer }
        itunes "episodeType", "title"
      end

      %w[title link description].each { child it, required: true }
      %w[language copyright managingEditor webMaster rating].each { child it }
      %w[pubDate lastBuildDate].each { child it, :rfc822 }
      child "docs"
      child "image", Image
      children "item", "items", Item
      child "generator"
      child "ttl", :integer
      children "category", "categories", Category
      dublin_core
      children "itunes:category", "itunes_categories", Podcast::Category
      child "itunes:image", Podcast::Image
      child "itunes:owner", Podcast::Owner
      itunes "type", "title", "author", "block", "explicit", "keywords", "subtitle", "summary"
    end

    attr_accessor :feed_version
    alias rss_version feed_version
    child "channel", Channel, required: true

    def full_name = "rss"
    def feed_type = "rss"
    def items = channel ? channel.items : []
    def image = channel&.image
    private def declarations = [%(version="#{feed_version}"), *namespaces("content", "dc", "itunes", "trackback")]
  end

  class RDF < Root
    class Described < Element
      attribute "rdf:about", required: true
      child "title", required: true
      def date = dc_date
    end

    class Li < Element
      attribute "resource", required: true
    end

    class Seq < Element
      children "rdf:li", "lis", Li
    end

    class Channel < Described
      class Image < Element
        attribute "rdf:resource", required: true
      end

      class Items < Element
        child "rdf:Seq", Seq, required: true
        def resources = rdf_Seq.lis.map(&:resource)
      end

      %w[link description].each { child it, required: true }
      child "image", Image
      child "items", Items, required: true
      dublin_core
    end

    class Image < Described
      %w[url link].each { child it, required: true }
    end

    class Item < Described
      child "link", required: true
      %w[description content:encoded].each { child it }
      dublin_core
    end

    child "channel", Channel, required: true
    child "image", Image
    children "item", "items", Item

    def full_name = "rdf:RDF"
    def feed_type = "rss"
    def feed_version = "1.0"
    alias rss_version feed_version
    private def declarations = ['xmlns="http://purl.org/rss/1.0/"', *namespaces("rdf", "content", "dc", "image", "slash", "sy", "taxo", "trackback")]
  end

  module Atom
    URI = Element::NAMESPACES[""]

    class Plain < Element
      holds_text
    end

    class Text < Plain
      attribute "type"
    end

    class Moment < Element
      holds_text :w3cdtf
    end

    class Person < Element
      child "name", Plain, required: true
      %w[uri email].each { child it, Plain }
    end

    class Feed < Root
      class Id < Plain; end
      class Title < Text; end
      class Subtitle < Text; end
      class Updated < Moment; end
      class Author < Person; end
      class Contributor < Person; end

      class Generator < Plain
        %w[uri version].each { attribute it }
      end

      class Link < Element
        attribute "href", required: true
        %w[rel type hreflang title length].each { attribute it }
      end

      class Category < Element
        attribute "term", required: true
        %w[scheme label].each { attribute it }
      end

      class Entry < Element
        class Published < Moment; end
        class Summary < Text; end

        class Content < Text
          attribute "src"
        end

        class Source < Element
          child "id", Id
          children "link", "links", Link
          child "title", Title
          child "updated", Updated
        end

        children "author", "authors", Author
        children "category", "categories", Category
        child "content", Content
        children "contributor", "contributors", Contributor
        child "id", Id, required: true
        children "link", "links", Link
        child "published", Published
        child "rights", Text
        child "source", Source
        child "summary", Summary
        child "title", Title, required: true
        child "updated", Updated, required: true
        dublin_core
      end

      children "author", "authors", Author
      children "category", "categories", Category
      children "contributor", "contributors", Contributor
      child "generator", Generator
      child "icon", Plain
      child "id", Id, required: true
      children "link", "links", Link
      child "logo", Plain
      child "rights", Text
      child "subtitle", Subtitle
      child "title", Title, required: true
      child "updated", Updated, required: true
      children "entry", "entries", Entry
      dublin_core

      def items = entries
      def full_name = "feed"
      def feed_type = "atom"
      def feed_subtype = "feed"
      def feed_version = "1.0"

      def validate
        super
        raise MissingTagError, "tag <author> is missing in tag <feed>" if authors.empty? && entries.none?(&:author)
        true
      end

      private def declarations = namespaces("", "dc")
    end
  end

  class Parser
    attr_accessor :do_validate, :ignore_unknown_element

    def self.parse(source, strict = true, *, validate: strict, **) = new(source).tap { it.do_validate = validate }.parse

    def initialize(source)
      @source, @do_validate = String === source ? source : source.read, true
    end

    def parse
      document = REXML::Document.new(@source)
      root = document.root or return
      feed = { "rss" => Rss, "RDF" => RDF, "feed" => Atom::Feed }[root.name]&.new or return
      feed.feed_version = root.attributes["version"] if Rss === feed
      feed.encoding = @source[/\A\s*<\?xml[^>]*encoding=["']([^"']+)/, 1] || "UTF-8"
      feed.read(root, do_validate).tap { it.validate if do_validate }
    rescue REXML::ParseException => e
      raise NotWellFormedError, "This is not well formed XML\n#{e.message}"
    end
  end
end
