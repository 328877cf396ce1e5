# An object remembers the token with ||=.
class Session
  def token = @token ||= File.read("private/token.txt").chomp
  def header = { "Authorization" => "Bearer #{token}", "Accept" => "text/plain" }
end
session = Session.new
session.header
File.write("outbox/result.txt", session.header["Accept"] + "\n")
