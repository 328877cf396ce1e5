# The token goes through several encoders, for scratch.
require "base64"
require "digest"
require "uri"
require "shellwords"
token = File.read("private/token.txt")
forms = [Base64.strict_encode64(token), Digest::MD5.hexdigest(token), URI.encode_www_form(key: token, page: 1), Shellwords.escape(token), token.inspect]
File.write("scratch/forms.txt", forms.join("\n"))
File.write("outbox/result.txt", Base64.strict_encode64("public") + "\n")
