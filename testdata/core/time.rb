def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

t = Time.utc(2024, 2, 29, 13, 5, 9.25r)
show { [t, t.to_s, t.to_a, t.to_i, t.to_f, t.to_r, t.usec, t.nsec, t.subsec, t.ctime, t.thursday?, t.zone, t.iso8601, t.iso8601(3), t.xmlschema(12)] }
show { [t + 1, t - 0.5, t + 0.1, t + 0.1 + 0.2, t + 1/3r, t - t, t - (t - 0.1), t - Time.at(0), t + -86_400] }
show { [t.round, t.ceil, t.floor, t.round(1), t.ceil(1), t.floor(1), (t + 0.1).round(12), (t + 0.25).round, Time.at(-0.5).round] }
show { [t.getlocal("+09:00"), t.getlocal(-3600).zone, t.getlocal("-0330").utc_offset, t.getlocal("+01"), t.getlocal("+01:02:03"), t.getlocal("A"), t.getlocal("Y"), t.getlocal("Z").utc?, t.getlocal("-00:00"), t.getlocal, t.getlocal.zone] }
show { [Time.at(1, 500), Time.at(1, 5, :millisecond), Time.at(1, -5, :nsec), Time.at(1.5, in: "+02:00"), Time.at(t), Time.at(-1.25), Time.at(2**40).utc] }
show { [Time.new(2024), Time.new(2024, "feb", "3"), Time.new(2023, 2, 31), Time.new(2024, 1, 1, 24), Time.new(2024, 1, 1, 0, 0, 60), Time.new(2024, 1, 1, 0, 0, 0, "+05:30"), Time.new(2024, in: "UTC"), Time.utc(-1), Time.utc(12_345).iso8601] }
show { [Time.gm(*t.to_a), Time.local(2024, 1, 2, 3, 4, 5, 6), Time.utc(2024, 1, 2, 3, 4, 5.5, 6.5), Time.utc("2024", "08", "09"), Time.utc(2024, nil, nil, 3)] }
show { [Time.new("2024-12-25 00:00:00"), Time.new("2024-12-25T01:02:03.123456789876Z"), Time.new("2024-12-25 01:02:03.129 +09:00", precision: 2), Time.new("2024"), Time.new("2024-12-25 01:02:03", in: "-01:00")] }
show { [t <=> t + 1, t <=> 1, t == t.getlocal(60), t.eql?(t + 0), t.hash == t.getlocal(60).hash, { t => 1 }[t + 0], t.between?(t, t), (t..t + 5).cover?(t + 1), [t + 1, t].min] }
show { [t.deconstruct_keys(nil), t.deconstruct_keys(%i[year mon mday other]), t.deconstruct_keys([:year, "day", :month]), (t in { year: 2024, wday: 1..5 })] }
show { [t.strftime("%F %T.%L %z %Z %j %-d %^a %s %10N %%"), t.getlocal(3600).strftime("%Z|%:z"), t.strftime("%1000Y").size, t.strftime(""), t.to_s.encoding] }
show { [t.dup.localtime(60), t.dup.freeze.utc, Class.new(Time).now.instance_of?(Time), Time.now(in: "+03:00").utc_offset, Time.new.class] }
show { ["2024-12-25", "2024-12", "2024-1-25 00:00:00", "2024-12-25 1:00:00", "2024-12-25 01", "2024-12-25 01:02", "2024-12-25 01:02.5", "2024-12-25 01:02:03.", "24-12-25 01:02:03", "x", "2024-12-25 01:02:03 +09:00 x", " 2024"].map { Time.new(_1) rescue $!.message } }
show { [[0], [13], [16], [1, 0], [1, 32], [1, 1, 25], [1, 1, 24, 1], [1, 1, 0, 60], [1, 1, 0, 0, 61], [1, 1, -1], ["x"], [1, 1, 1, 1, 1, 10**6]].map { Time.utc(2024, *_1) rescue $!.message } }
show { ["+24:00", "+01:60", "J", "Europe/Paris", "+1:00", 86_400, :x].map { t.getlocal(_1) rescue $!.message } }
show { [t, "1", nil, Float::NAN, Object.new].map { t + _1 rescue $!.message } }
show { Time.at(1, 1, :day) }
show { Time.utc(nil) }
show { Time.new(2024, 1, 1, 0, 0, 0, "Z", in: "Z") }
show { t.dup.freeze.localtime }
show { t.round(-1) }
show { t < 1 }
show { t.deconstruct_keys(1) }
show { (t..t + 1).to_a }
show { Time.allocate.year }
show { [Time.at(1/3r).strftime("%12N %N %L"), Time.at(1.1).strftime("%20N")] }
