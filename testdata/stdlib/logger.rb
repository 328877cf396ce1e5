def try
  p yield
rescue StandardError, NotImplementedError => e
  puts "#{e.class}: #{e.message}"
end

require "logger"
require "stringio"
io = StringIO.new
log = Logger.new(io, progname: "app", datetime_format: "T", level: :info)
log.debug("no")
log.info("yes")
log.warn("other") { "block" }
log.error(RuntimeError.new("bad"))
log.unknown([1])
log.add(Logger::FATAL, "m", "p")
log.with_level(:debug) { log.debug("now") }
log << "raw\n"
puts io.string.gsub(/#\d+/, "#")
p log.level, log.debug?, log.info?, Logger.new(nil).info("x")
try { log.level = :loud }
out = Logger.new($stdout)
out.formatter = proc { |severity, time, name, message| "#{severity} #{time.class} #{name.inspect} #{message}\n" }
out.info("hello")
