require "time"

def in_zone(name)
  old, ENV["TZ"] = ENV["TZ"], name
  yield
ensure
  ENV["TZ"] = old
end

summer, winter = Time.utc(2024, 7, 1, 12), Time.utc(2024, 1, 1, 12)
%w[America/New_York Europe/Berlin Asia/Kolkata Australia/Sydney UTC Etc/GMT+5 JST-9 CET-1CEST,M3.5.0,M10.5.0/3 :Asia/Tokyo].each do |name|
  in_zone(name) do
    puts [summer, winter].map { it.getlocal.strftime("%F %R %Z %z") }.join(" | ")
    p Time.local(2024, 3, 10, 2, 30).utc, Time.parse("2024-11-03 09:00").iso8601, Time.at(0).utc_offset, Date.new(2024, 6, 1).to_time
  end
end
p in_zone("Nowhere/Land") { summer.getlocal.utc_offset }
kept = in_zone("Asia/Tokyo") { summer.getlocal }
p kept, kept.zone, summer.getlocal
