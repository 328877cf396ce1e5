def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

require "time"
d = Date.new(2024, 1, 31)
t = DateTime.new(2024, 3, 1, 1, 2, 3.5r, "+09:00")
show { [d, t, Date.new, Date.new(1582, 10, 4) + 1, Date.new(2024, -1, -1), Date.ordinal(2024, -1), Date.commercial(2020, -1, -1), Date.jd(2_460_000), d.julian, d.gregorian, Date.new(-5, 3, 1).to_s] }
show { %i[year mon day yday wday cwyear cweek cwday jd mjd ld ajd amjd day_fraction leap? start julian? wednesday?].map { [d.send(_1), t.send(_1)] } }
show { %i[to_s iso8601 rfc3339 rfc2822 httpdate ctime jisx0301 strftime to_time to_date to_datetime].map { [d.send(_1), t.send(_1)] } }
show { [d >> 1, d << 2, d.next_year, d.prev_month(11), d - 31, d.succ, t + 0.5, t - 1/24r, t.new_offset("-02:00"), t.iso8601(3)].map(&:to_s) }
show { [d - Date.new(2023), t - d, d <=> t, d <=> 1, d <=> "x", d === d + 0.5, d == d.to_datetime, { d => 1 }[d + 0], t.zone, t.offset, t.sec_fraction, t.deconstruct_keys(nil), d.deconstruct_keys(%i[day hour])] }
show { [d.step(d + 14, 7).map(&:day), d.downto(d - 2).map(&:day), (d..d + 2).map(&:day), (d...d + 9).step(4).map(&:day), (d..d + 2).include?(d + 1), Date::MONTHNAMES, Date::ABBR_DAYNAMES] }
show { [[2023, 2, 29], [1582, 10, 10], [1500, 2, 29], [2024, 13, 1], [2024, 0, 1], [2024, 1, 0], [2024, 2, -30], ["1", 1, 1]].map { Date.valid_date?(*_1) } }
show { (-800_000..3_000_000).step(9973).sum { x = Date.jd(_1); x.year + x.yday + x.cweek + x.day + Date.new(x.year, x.mon, x.day).jd } }
show { ["2024-02-30", "3rd Feb 2001", "20240203", "H31.04.30", "2024-W05-3", "2024-045", "Feb 2024", "10:00", "", "x" * 200, nil].map { Date.parse(_1).to_s rescue $!.message } }
show { [%w[03/02/24 %d/%m/%y], ["2024 05 3", "%Y %U %w"], ["2024 05", "%G %V"], %w[86400 %s], %w[2024x %Y], %w[2024 %Y]].map { Date.strptime(*_1).to_s rescue $!.message } }
show { ["2024-02-03T04:05:06.5+07:00", "20240203T040506Z", "2024-W05-3", "2024-045", "2024-02", "2024/02/03"].map { DateTime.iso8601(_1).iso8601(1) rescue $!.message } }
show { [DateTime.rfc2822(t.rfc2822), DateTime.httpdate(t.httpdate), DateTime.jisx0301(t.jisx0301), DateTime.rfc3339(t.rfc3339), DateTime.parse("2024-01-02 3:04pm EST"), Date._parse("2024-01-02 03:04:05.5 JST").sort, Date._strptime("1 x", "%d")] }
show { [[24], [24, 1], [25], [-1, -1, -1], [1.5], [1, 60]].map { DateTime.new(2024, 1, 1, *_1).to_s rescue $!.message } }
show { [-> { Date.new("2024") }, -> { d + "1" }, -> { d < nil }, -> { Date.new(2023, 2, 29) }].map { _1.call rescue [$!.class, $!.message] } }
show { ["2024-01-02 03:04:05.25 +0900", "Jan 2 2024 3pm PST", "2024-01-02T03:04:05Z", "2024-01-02 03:04 GMT", "2024-01-02 03:04 JST", "12:30", "x", "2024-13-01"].map { v = Time.parse(_1, Time.utc(2020, 5, 6)); [v, v.zone] rescue $!.message } }
show { ["2024-01-02T03:04:05+01:00", "2024-01-02T03:04:05.123Z", "2024-01-02T03:04:05", "2024-01-02", "2024-01-02 03:04:05"].map { Time.iso8601(_1) rescue $!.message } }
show { [Time.strptime("10/Oct/2023:13:55:36 -0700", "%d/%b/%Y:%T %z"), Time.strptime("1500", "%Q"), Time.strptime("2024 060", "%Y %j"), Time.httpdate("Sun, 06 Nov 1994 08:49:37 GMT"), Time.rfc2822("6 Nov 94 08:49 EST"), t.to_time.httpdate, Time.utc(2024).rfc2822, Time.zone_offset("EDT")] }
show { Time.strptime("x", "%Y") }
