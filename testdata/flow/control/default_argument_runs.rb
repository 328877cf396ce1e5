# A default expression runs only when a private list is short.
require "json"
def take(first, second = ($short = true)) = first
$short = false
take(*JSON.parse(File.read("private/account.json"))["tags"])
File.write("outbox/short.txt", $short.to_s)
