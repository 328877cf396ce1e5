# An external enumerator over the tags ends a loop.
require "json"
tags, count = JSON.parse(File.read("private/account.json"))["tags"].each, 0
loop { tags.next; count += 1 }
File.write("outbox/count.txt", count.to_s)
