# Run against the server of wire_test.go, whose address is in SITE.
require "net/http"
require "open-uri"
require "stringio"

site = URI(SITE)
client = -> { Net::HTTP.new(site.host, site.port) }
def try
  p yield
rescue => e
  p [e.class, e.message.sub(/\d+\.\d+\.\d+\.\d+:\d+/, "SITE")]
end

["/group%2Fproject/é", "/a?c=#fff", "/100%", "/a?", "/a/../b//c", "//a/b", "/%7e{x}|?q=é&r=%zz", "/a\r\nB: c"].each do |path|
  try { client.().get(path).body.lines.first.force_encoding("UTF-8") }
end
try { Net::HTTP.get(URI("#{SITE}/a%2Fb?x=1#part")) }
try { Net::HTTP.post_form(URI(SITE.sub("//", "//ann:p%40ss@")), "n" => (1..1100).to_a).body.then { [_1[0, 160], _1.size] } }

{ "get" => Net::HTTP::Get, "post" => Net::HTTP::Post, "put" => Net::HTTP::Put }.each do |name, kind|
  try { client.().request(kind.new("/drop/#{name}", "Idempotency-Key" => "1")) }
  try { client.().get("/count/drop/#{name}").body }
end
try { client.().get("/once").body }
try { client.().tap { _1.max_retries = 0 }.get("/drop/never") }
try { client.().get("/count/drop/never").body }
try { client.().get("/short").body }
try { client.().tap { _1.ignore_eof = false }.get("/short").body }

%w[deflate gzip].each do |packing|
  try { client.().get("/#{packing}").then { [_1.body, _1["content-encoding"], _1.content_length] } }
  try { client.().get("/#{packing}", "Accept-Encoding" => packing)["content-encoding"] }
end

[0..9, 5...8, 4, -3, 7..-1, -2..-1, 9..2, "x"].each do |range|
  request = Net::HTTP::Get.new("/")
  try { request.range = range; [request["range"], request.range] }
end
try { client.().request(Net::HTTP::Get.new("/part").tap { _1.set_range(2, 3) }).then { [_1.body, _1.content_range, _1.range_length] } }

[true, "UTF-8", Encoding::US_ASCII, false].product(%w[/latin /page /]).each do |encoding, path|
  try { client.().tap { _1.response_body_encoding = encoding }.get(path).body.encoding }
end

form = Net::HTTP::Post.new("/")
form.set_form([["a\"b", "é"], ["file", StringIO.new("x\ny"), { filename: "r.csv", content_type: "text/csv" }],
               ["raw", "z", { filename: "z.bin" }]], "multipart/form-data", boundary: "EDGE")
try { [form.body, form.content_type] }
try { client.().request(form).body }
form = Net::HTTP::Post.new("/")
form.set_form([["a", "1 2"], ["a", "3"]])
try { client.().request(form).body }
try { form.set_form({}, "text/plain") }
try { form.set_form_data({ a: 1, b: 2 }, ";"); form.body }

try { URI.open("#{SITE}/latin", "r:UTF-8").read.encoding }
try { URI.open("#{SITE}/latin", encoding: "UTF-8", proxy: nil).read.encoding }
try { URI.open("#{SITE}/latin").read.encoding }
try { URI.open("#{SITE}/latin", "r:UTF-8", encoding: "UTF-8") }
try { URI.open("#{SITE}/to//a%20b").read }
try { URI.open("#{SITE}/to//a%3Fq=b%20c").read.lines.first }
try { URI.open("#{SITE}/loop") }
try { URI.open("#{SITE}/a b") }
try { URI.open("#{SITE}/to//a", request_specific_fields: { "Authorization" => "first" }).read }
try { URI.open("#{SITE}/gzip", content_length_proc: ->(n) { p n.class }, progress_proc: ->(n) { p n }).read }
