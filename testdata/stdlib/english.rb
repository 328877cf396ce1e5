def try
  p yield
rescue StandardError, NotImplementedError => e
  puts "#{e.class}: #{e.message}"
end

require "English"
begin
  raise "x"
rescue
  p $ERROR_INFO
end
p $PID == $$, $RS
"abc" =~ /(b)/
p $LAST_MATCH_INFO, $MATCH, $PREMATCH, $POSTMATCH, $LAST_PAREN_MATCH
