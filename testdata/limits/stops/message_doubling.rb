message = "no"
begin
  raise message
rescue => e
  message = e.message + e.full_message
  retry
end
