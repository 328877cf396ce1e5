def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

Zone = Struct.new(:offset) do
  def utc_to_local(time) = time + offset
  def local_to_utc(time) = time - offset
  def inspect = "zone #{offset}"
end

class Summer < Zone
  def abbr(time) = "S#{time.year}"
  def dst?(_) = 1
end

class Named < Time
  def self.find_timezone(name) = (Zone.new(60) if name == "Near/East")
end

class OneWay
  def initialize(&convert) = @convert = convert
  def utc_to_local(time) = @convert.call(time)
end

puts "-- zones that are objects"
noon = Time.new(2000, 1, 1, 12, 0, 0.5r, Zone.new(3600))
show { [noon, noon.zone, noon.utc_offset, noon.to_i, noon.to_a, noon.strftime("%Z|%z")] }
show { [noon + 1, noon - 1, noon.round, noon.getlocal, noon.dup.localtime, Time.at(noon), noon.getutc].map(&:zone) }
show { Time.at(0, in: Summer.new(7200)).then { [it, it.dst?, it.strftime("%Z")] } }
show { Time.utc(2000).localtime(Zone.new(-60)) }
show { Time.at(0, in: OneWay.new { it.to_i + 60 }).then { [it, it.strftime("%Z")] } }
show { Time.at(0, in: OneWay.new { Time.new(1970, 1, 1, 2, 0, 0, "+05:00") }) }
show { Time.new(2000, 1, 1, 0, 0, 0, OneWay.new { it }) }
show { Time.at(0, in: Zone.new(86_400)) }
show { [Named.new(2000, 1, 1, 0, 0, 0, "Near/East"), Named.at(0).getlocal("Near/East"), Named.new("2000-01-01 00:00:00 Near/East")] }
show { Named.at(0, in: "Far/East") }

puts "-- offsets"
show { Time.new(2000, 1, 1, 0, 0, 0, 7201/2r).then { [it, it.utc_offset, it.to_r] } }
show { [0.5, -2.675, -1e-9].map { Time.utc(2000).getlocal(it) } }
show { %w[-00 -00:00:00 +00].map { Time.at(0, in: it).utc? } }

puts "-- reading and writing"
["2024-12-01 +09:00", "2024-12Z", "2024 10:00:00", "2024-12", "+930"].each { |text| show { Time.new(text) } }
show { Time.new(Class.new { def to_str = "2024-12-01 10:00:00Z" }.new) }
show { Time.utc(Float::NAN) }
show { Time.utc(2000, -1, :a) }
show { Time.at("x", 1, :unit) }
show { Named.at(0).then { [it + 1, it - 1, it.round, it.getutc].map(&:class) } }
show { Time.at(0).iso8601.encoding }
["%^", "%5", "%:", "%-_:z"].each { |format| show { Time.at(0).strftime(format) } }
