require "rss"

noon = Time.utc(2024, 3, 1, 12)
%w[2.0 1.0 atom].each do |version|
  feed = RSS::Maker.make(version) do |maker|
    channel = maker.channel
    channel.title, channel.link, channel.description = %q(A & "B" 'c'), "https://example.com/?a=1&b=2", "About"
    channel.about, channel.author, channel.updated, channel.language = "https://example.com/feed", "Ann", noon, "en"
    channel.copyright, channel.generator, channel.ttl, channel.lastBuildDate = "Ours", "by hand", 60, noon + 5
    channel.categories.new_category { it.content, it.term = "news", "all" }
    channel.links.new_link { it.href, it.rel = "https://example.com/self", "self" }
    maker.image.url, maker.image.title = "https://example.com/i.png", "Logo"
    maker.items.do_sort = true
    maker.items.new_item do |item|
      item.title, item.link, item.description, item.updated = "One", "https://example.com/1", "<p>x</p>", noon
      item.author, item.dc_creator, item.content_encoded, item.published = "a@example.com", "Me", "<b>hi</b>", noon - 100
      item.guid.content, item.guid.isPermaLink = "g1", false
      item.enclosure.url, item.enclosure.length, item.enclosure.type = "https://example.com/a.mp3", 12, "audio/mpeg"
      item.content.content, item.content.type = "<b>body</b>", "html"
    end
    maker.items.new_item { it.title, it.link, it.pubDate, it.id = "Two", "https://example.com/2", "2024-03-02T10:00:00+02:00", "urn:2" }
  end
  puts feed
  read = RSS::Parser.parse(feed.to_s)
  p read.class, read.feed_info, read.items.map(&:dc_date), read.items.last.dc_creator
end

podcast = RSS::Maker.make("2.0") do |maker|
  channel = maker.channel
  channel.title, channel.link, channel.description = "Talk", "https://example.com/", "Weekly"
  channel.itunes_author, channel.itunes_explicit, channel.itunes_image = "Ann", "false", "https://example.com/c.png"
  channel.itunes_owner.itunes_name, channel.itunes_owner.itunes_email = "Ann", "a@example.com"
  channel.itunes_categories.new_category { it.text = "Technology" }
  maker.items.new_item { it.title, it.itunes_duration, it.itunes_episode = "Pilot", "01:02:03", 1 }
end
puts podcast
p RSS::Parser.parse(podcast.to_s).items.first.itunes_duration.then { [it.hour, it.minute, it.second] }

def fault
  p yield
rescue RSS::Error => e
  p e
end
wrap = ->(body) { %(<rss version="2.0"><channel><title>t</title><link>l</link>#{body}</channel></rss>) }
fault { RSS::Parser.parse(wrap[""]) }
fault { RSS::Parser.parse(wrap[""], false).channel.title }
fault { RSS::Parser.parse(wrap["<description>d</description><pubDate>soon</pubDate>"]) }
fault { RSS::Parser.parse(wrap["<pubDate>soon</pubDate>"], validate: false).channel.pubDate }
fault { RSS::Parser.parse(wrap["<pubDate>2024-01-02 03:04 UTC</pubDate>"], false).channel.pubDate }
fault { RSS::Parser.parse(wrap['<description>d</description><item><enclosure url="u"/></item>']) }
fault { RSS::Parser.parse("<html/>") }
fault { RSS::Maker.make("3.0") {} }
%w[2.0 1.0 atom].each { |version| fault { RSS::Maker.make(version) { it.channel.title = "t" } } }
