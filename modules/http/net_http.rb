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

module OpenSSL
  class OpenSSLError < StandardError; end unless const_defined?(:OpenSSLError)

  module SSL
    VERIFY_NONE = 0
    VERIFY_PEER = 1
    class SSLError < OpenSSLError; end
  end
end
