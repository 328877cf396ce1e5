module RSS
  # A script describes a feed in one vocabulary, and each format takes what it has a place for.
  module Maker
    Text = Struct.new(:content, :type, :src, :uri, :version)
    Guid = Struct.new(:content, :isPermaLink) { alias_method :permanent_link=, :isPermaLink= }
    Enclosure = Struct.new(:url, :length, :type)
    Source = Struct.new(:url, :content, :id, :updated)
    Link = Struct.new(:href, :rel, :type, :hreflang, :title, :length)
    Person = Struct.new(:name, :uri, :email)
    Image = Struct.new(:url, :title, :width, :height, :description)
    Owner = Struct.new(:itunes_name, :itunes_email)
    Value = Struct.new(:content) { alias_method :value=, :content= }

    Category = Struct.new(:domain, :content, :label) do
      def term = domain
      def scheme = content
      alias_method :term=, :domain=
      alias_method :scheme=, :content=
    end

    # Its new_item, new_link or the like adds a member.
    class List < Array
      def initialize(name, kind)
        super()
        @maker, @kind = :"new_#{name}", kind
      end

      def respond_to_missing?(name, _private = false) = name == @maker

      def method_missing(name, *)
        return super unless name == @maker
        push(member = @kind.new)
        block_given? ? yield(member) : member
      end
    end

    class PodcastCategory
      attr_accessor :text

      def members = @members ||= List.new("category", PodcastCategory)
      def new_category(&) = members.new_category(&)
      def to_h = { text:, itunes_category: members.map(&:to_h) }
    end

    # What a channel and an item share.
    class Part
      attr_accessor :id
      attr_reader :date

      { title: [], description: %i[summary subtitle], rights: %i[copyright], generator: [] }.each do |field, others|
        [field, *others].each do |name|
          define_method(name) { |&block| block ? block.call(text(field)) : text(field).content }
          define_method("#{name}=") { |content| text(field).content = content }
        end
      end

      { link: [Link, :href], author: [Person, :name], contributor: [Person, :name] }.each do |name, (kind, main)|
        define_method("#{name}s") { @lists[name] ||= List.new(name, kind) }
        define_method(name) { public_send("#{name}s").first&.[](main) }
        define_method("#{name}=") { |value| (public_send("#{name}s")[0] ||= kind.new)[main] = value }
      end

      Element::DUBLIN_CORE.each do |name|
        define_method("dc_#{name}s") { @lists["dc_#{name}"] ||= List.new(name, Value) }
        define_method("dc_#{name}") { public_send("dc_#{name}s").first&.content }
        define_method("dc_#{name}=") { |value| (public_send("dc_#{name}s")[0] ||= Value.new).content = value }
      end

      def self.plain(*names)
        names.each do |name|
          define_method(name) { @plain[name] }
          define_method("#{name}=") { |value| @plain[name] = value }
        end
      end
      plain :itunes_author, :itunes_block, :itunes_explicit, :itunes_keywords, :itunes_subtitle, :itunes_summary, :itunes_title, :itunes_image

      def initialize
        @plain, @texts, @lists = {}, {}, {}
      end

      def date=(time)
        @date = String === time ? Time.parse(time) : Date === time ? time.to_time : time
      end
      alias pubDate date
      alias updated date
      alias pubDate= date=
      alias updated= date=

      def categories = @lists[:category] ||= List.new("category", Category)
      def text(name) = @texts[name] ||= Text.new
      def time = date || dc_date&.then { String === it ? Time.parse(it) : it }

      def dublin_core
        values = Element::DUBLIN_CORE.to_h { |name| [:"dc_#{name}", public_send("dc_#{name}s").map(&:content)] }
        values.merge(dc_date: [date, *values[:dc_date]].compact.uniq)
      end

      def rss
        podcast = { itunes_image: itunes_image&.then { { href: it } }, itunes_keywords: itunes_keywords&.then { Array(it).join(", ") } }
        { **@plain, **dublin_core, **podcast, title:, link:, description:, pubDate: time, category: categories.select(&:content).map(&:to_h) }
      end

      def rdf = { **dublin_core, title:, link:, description: }

      def atom(place)
        Maker.need("#{place}.category", term: nil) unless categories.all?(&:term)
        { **dublin_core, author: authors.map(&:to_h), contributor: contributors.map(&:to_h), link: links.map(&:to_h), updated: time,
          category: categories.map { { term: it.term, scheme: it.scheme, label: it.label } }, title: written(:title), rights: written(:rights) }
      end

      private def written(name) = (text(name).to_h if text(name).content || text(name).src)
    end

    class Channel < Part
      attr_accessor :about, :icon, :logo
      plain :language, :managingEditor, :webMaster, :rating, :docs, :ttl, :lastBuildDate, :itunes_type

      def itunes_owner = @owner ||= Owner.new
      def itunes_categories = @lists[:itunes] ||= List.new("category", PodcastCategory)

      def rss
        Maker.need("maker.channel", link:, description:, title:)
        super.merge(copyright:, generator:, lastBuildDate: lastBuildDate&.then { String === it ? Time.parse(it) : it },
                    itunes_owner: @owner&.to_h, itunes_category: itunes_categories.map(&:to_h))
      end

      def rdf
        Maker.need("maker.channel", about:, link:, description:, title:)
        super.merge(about:, dc_language: languages)
      end

      def atom(items)
        Maker.need("maker.channel", id: id || about, updated: time, author: author || items.filter_map(&:author).first, title:)
        super("maker.channel").merge(id: id || about, icon:, subtitle: written(:description), generator: written(:generator), dc_language: languages)
      end

      private def languages = [language, *dc_languages.map(&:content)].compact.uniq
    end

    class Item < Part
      plain :comments, :published, :content_encoded, :itunes_duration, :itunes_season, :itunes_episode, :itunes_episodeType

      { guid: Guid, enclosure: Enclosure, source: Source }.each do |name, kind|
        define_method(name) { |&block| (@texts[name] ||= kind.new).then { block ? block.call(it) : it } }
      end

      def content = block_given? ? yield(text(:content)) : text(:content)
      def <=>(other) = time && other.time ? time <=> other.time : (time ? 1 : 0) <=> (other.time ? 1 : 0)

      def rss
        Maker.need("maker.item", "title or description": title || description)
        super.merge(author:, guid: (guid.to_h if guid.content), enclosure: (enclosure.to_h if enclosure.all?),
                    source: (source.to_h if source.url && source.content))
      end

      def rdf
        Maker.need("maker.item", link:, title:)
        super.merge(about: link, content_encoded:)
      end

      def atom
        Maker.need("maker.item", id: id || link, updated: time, title:)
        origin = { id: source.id, link: source.url&.then { [{ href: it }] }, updated: source.updated }.compact
        super("maker.item").merge(id: id || link, published:, summary: written(:description), content: written(:content), source: (origin if origin.any?))
      end
    end

    class Items < List
      attr_accessor :do_sort, :max_size

      def initialize = super("item", Item)

      def normalize
        ordered = do_sort.respond_to?(:call) ? sort { |a, b| do_sort.call(a, b) } : do_sort ? sort { |a, b| b <=> a } : to_a
        max_size && max_size >= 0 ? ordered.first(max_size) : ordered
      end
    end

    class Base
      attr_reader :channel, :items, :image, :feed_version
      attr_accessor :version, :encoding, :standalone

      def initialize(feed_version)
        @feed_version, @channel, @items, @image, @encoding = feed_version, Channel.new, Items.new, Image.new, "UTF-8"
      end

      def to_feed
        feed = { "1.0" => :rdf, "atom" => :atom }.fetch(feed_version, :rss).then { __send__(it, items.normalize) }
        feed.version, feed.encoding, feed.standalone = version, encoding, standalone
        feed.tap(&:validate)
      end

      private

      def picture = (image.to_h.merge(link: channel.link, about: image.url) if image.url && image.title)
      def atom(chosen) = Atom::Feed.new.fill(**channel.atom(chosen), logo: image.url || channel.logo, entry: chosen.map(&:atom))

      def rss(chosen)
        Rss.new.fill(channel: { **channel.rss, image: picture, item: chosen.map(&:rss) }).tap { it.feed_version = feed_version }
      end

      def rdf(chosen)
        own = { **channel.rdf, image: picture && { resource: image.url }, items: { rdf_Seq: { rdf_li: chosen.map { { resource: it.link } } } } }
        RDF.new.fill(channel: own, image: picture, item: chosen.map(&:rdf))
      end
    end

    def self.versions = %w[0.9 0.91 0.92 1.0 2.0 atom atom1.0 atom1.0:feed atom:feed rss0.9 rss0.91 rss0.92 rss1.0 rss2.0]
    def self.supported?(version) = versions.include?(version)

    def self.make(version)
      raise UnsupportedMakerVersionError, "Maker doesn't support version: #{version}" unless supported?(version)
      maker = Base.new(version.start_with?("atom") ? "atom" : version.delete_prefix("rss").sub(/\A0\.9\z/, "0.92"))
      yield maker
      maker.to_feed
    end

    def self.need(place, fields)
      absent = fields.select { |_, value| value.nil? }.keys
      raise NotSetError, "required variables of #{place} are not set: #{absent.join(", ")}" unless absent.empty?
    end
  end
end
