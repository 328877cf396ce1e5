# The classes whose superclasses or namespaces belong to other libraries.
require "uri"
require "timeout"
begin
  require "openssl"
rescue LoadError
  # Only its error classes are needed, and they are defined below.
end

module Net
  class OpenTimeout < Timeout::Error; end
  class ReadTimeout < Timeout::Error; end
  class WriteTimeout < Timeout::Error; end
end
