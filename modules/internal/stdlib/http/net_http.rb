# The classes whose superclass belongs to another library.
require "uri"
require "timeout"
require "openssl"

module Net
  class OpenTimeout < Timeout::Error; end
  class ReadTimeout < Timeout::Error; end
  class WriteTimeout < Timeout::Error; end
end
