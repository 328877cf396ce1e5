def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

require "base64"
show { [Base64.encode64("x" * 70), Base64.strict_encode64("é?>"), Base64.urlsafe_encode64("\xff\xfe"), Base64.urlsafe_encode64("\xff\xfe", padding: false), Base64.decode64("w6k\n=!"), Base64.urlsafe_decode64("__4")] }
show { Base64.strict_decode64("w6k") }
show { Base64.urlsafe_decode64("w=") }
