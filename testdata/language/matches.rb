def inner = "zzz" =~ /z/
"key=value;" =~ /(\w+)=(\w+)/
inner
p [$~[0], $1, $2, $3, $&, $`, $', $+, Regexp.last_match(1)]
p %w[a1 b2].map { |s| s =~ /\d/; $& }, $&
p "a-b".gsub(/(\w)/) { $1.upcase }
if /(?<year>\d{4})-(?<month>\d\d)/ =~ "on 2024-05"
  p [year, month]
end
p((/(?<year>x)/ =~ "y"), year)
saved = "abc".match(/b/)
$~ = nil
p $&
$~ = saved
p $`
begin
  $~ = 1
rescue TypeError => e
  puts e.message
end
p 3.times.map { |i| /#{i}/o }, 2.times.map { |i| /#{i}/i }
p :"a#{1}", "#{}", "#{nil}#{1}#{:s}", 0.0, -0.0, 2**64, 3r, 2i
