require "rss"

feed = RSS::Parser.parse(<<~XML)
  <?xml version="1.0"?>
  <rss version="2.0"><channel><title>News &amp; views</title><link>https://example.com/</link><description>d</description>
  <item><title>One</title><description><![CDATA[<b>1</b>]]></description><pubDate>Tue, 02 Jan 2024 03:04:05 +0000</pubDate>
  <category>a</category><category>b</category><guid isPermaLink="false">g</guid><enclosure url="https://example.com/a.mp3" length="5" type="audio/mpeg"/></item>
  </channel></rss>
XML
item = feed.items.first
p feed.class, feed.feed_type, feed.channel.title, item.title, item.link, item.description, item.pubDate.to_i, item.categories.map(&:content)
p item.guid.content, item.guid.isPermaLink, item.enclosure.length

%w[2.0 atom].each do |version|
  made = RSS::Maker.make(version) do |maker|
    channel = maker.channel
    channel.title, channel.link, channel.description = "A < B", "https://example.com/", "d"
    channel.author, channel.about, channel.updated = "me", "urn:a", Time.utc(2024)
    maker.items.do_sort = true
    [1, 2].each { |day| maker.items.new_item { it.title, it.link, it.updated = "Day #{day}", "https://example.com/#{day}", Time.utc(2024, 1, day) } }
  end
  read = RSS::Parser.parse(made.to_s)
  if version == "atom"
    p read.title.content, read.author.name.content, read.entries.map { [it.title.content, it.link.href, it.updated.content.to_i] }
  else
    p read.channel.title, read.items.map { [it.title, it.link, it.date.to_i] }
  end
end
p((RSS::Parser.parse("<rss><a></rss>") rescue $!.class))
