require "logger"
require "stringio"

plain = proc { |_, _, _, message| "#{message}\n" }
log = Logger.new("size.log", 4, 10, formatter: plain, skip_header: true)
12.times { log.info("event #{it}") }
log.close
Dir["size.log*"].sort.each { p [it, File.read(it)] }

%w[daily weekly monthly].each do |period|
  File.write("#{period}.log", "old\n")
  File.utime(Time.utc(2020), Time.utc(2020), "#{period}.log")
  log = Logger.new("#{period}.log", period, formatter: plain, shift_period_suffix: "past")
  2.times { log.info("new") }
  log.close
  p File.read("#{period}.log.past"), File.readlines("#{period}.log").map { it[0, 3] }
end
log = Logger.new("each.log", "everytime", formatter: plain, shift_period_suffix: "x")
3.times { log.info(it) }
p Dir["each.log*"].sort, (Logger.new("odd.log", "hourly") rescue $!)

log = Logger.new("moved.log", formatter: plain, skip_header: true)
File.rename("moved.log", "moved.old")
log.reopen.info("after")
p File.read("moved.log")

$stderr = $stdout
closed = StringIO.new.tap(&:close)
p Logger.new(closed).info("lost"), (Logger.new(closed, reraise_write_errors: [IOError]).info("lost") rescue $!)

File.write("empty.log", "")
Logger.new("empty.log", formatter: plain).info("no header")
p File.read("empty.log")
log = Logger.new("headed.log", 3, 120, formatter: plain)
20.times { log.info("event number #{it}") }
Dir["headed.log*"].sort.each { |name| p [name, File.readlines(name).map { it[0, 15] }] }
log = Logger.new(File.open("handle.log", "a").tap { it.sync = true }, 2, 20, formatter: plain, skip_header: true)
5.times { log.info("event number #{it}") }
Dir["handle.log*"].sort.each { p [it, File.read(it)] }
log.with_level(:error) { p log.level, Thread.new { log.level }.value }
