module URI
  class Generic
    include URI

    COMPONENT = %i[scheme userinfo host port registry path opaque query fragment].freeze

    def self.default_port = self::DEFAULT_PORT
    def self.component = self::COMPONENT

    def self.build(parts)
      names = component - (self == Generic ? [] : [:scheme])
      parts = names.zip(parts).to_h if parts.is_a?(Array) && parts.size == names.size
      raise ArgumentError, "expected Array of or Hash of components of #{self} (#{names.join(", ")})" unless parts.is_a?(Hash)
      parts = parts.merge(scheme: name.split("::").last.downcase) unless self == Generic
      host = parts[:host]
      host = "[#{host}]" if host&.match?(/\A[\h.]*:[\h.]*:[\h:.]*\z/)
      new(parts[:scheme], parts[:userinfo], host, parts[:port], nil, parts[:path], parts[:opaque], parts[:query], parts[:fragment], nil, true)
    end

    def default_port = self.class.default_port
    def component = self.class.component
    def parser = DEFAULT_PARSER
    def registry = nil
    def authority = ([user, password, host, port] if user || host || port)
    def inspect = "#<#{self.class} #{self}>"
    def decoded_user = user && URI.decode_uri_component(user)
    def decoded_password = password && URI.decode_uri_component(password)
    def find_proxy(_environment = nil) = nil # the host sets any proxy
    def coerce(other) = [URI(other), self]

    def userinfo=(text)
      self.user, self.password = text.is_a?(String) ? text.split(":", 2) : text unless text.nil?
    end

    def hostname=(name)
      self.host = name&.match?(/\A[^\[].*:|\A:/) ? "[#{name}]" : name
    end

    def select(*names)
      known = { scheme:, userinfo:, host:, port:, registry:, path:, opaque:, query:, fragment: }
      names.map { |name| known.fetch(name) { raise ArgumentError, "expected of components of #{self.class} (#{component.join(", ")})" } }
    end
  end

  class HTTP
    COMPONENT = %i[scheme userinfo host port path query fragment].freeze
  end

  class File
    COMPONENT = %i[scheme host path].freeze
  end

  class HTTPS < HTTP; DEFAULT_PORT = 443; end
  class FTP < Generic; DEFAULT_PORT = 21; end
  class LDAP < Generic; DEFAULT_PORT = 389; end
  class LDAPS < LDAP; DEFAULT_PORT = 636; end

  class WS < Generic
    DEFAULT_PORT = 80
    COMPONENT = %i[scheme userinfo host port path query].freeze

    def request_uri = "#{path.empty? ? "/" : path}#{"?#{query}" if query}"
  end

  class WSS < WS; DEFAULT_PORT = 443; end

  class MailTo < Generic
    COMPONENT = %i[scheme to headers].freeze
    # The HTML standard's definition of a valid address.
    EMAIL_REGEXP = /\A[a-zA-Z0-9.!\#$%&'*+\/=?^_`{|}~-]+@[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?(?:\.[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?)*\z/

    def self.build(parts)
      to, headers = parts.is_a?(Hash) ? parts.values_at(:to, :headers) : parts
      headers = headers.map { |field| Array(field).join("=") }.join("&") if headers.is_a?(Enumerable)
      super(opaque: "#{Array(to).join(",")}#{"?#{headers}" unless headers.to_s.empty?}")
    end

    def to_mailtext
      body, fields = [["to", to], *headers].map { |name, text| [name, URI.decode_www_form_component(text)] }.partition { it[0] == "body" }
      "#{fields.map { |name, text| "#{name.capitalize}: #{text}\n" }.join}\n#{body.dig(0, 1)}\n"
    end

    def to = opaque.to_s.partition("?").first
    def headers = (opaque ? opaque.partition("?").last : query).split(/[&;]/).map { |field| field.split("=", 2) }
  end

  module Schemes
    HTTP, HTTPS, FILE, FTP, LDAP, LDAPS = URI::HTTP, URI::HTTPS, URI::File, URI::FTP, URI::LDAP, URI::LDAPS
    WS, WSS, MAILTO = URI::WS, URI::WSS, URI::MailTo
  end

  # What both parsers do. Both read RFC 3986, which accepts all that RFC 2396 does.
  module Parsing
    def parse(text) = URI.parse(text)
    def split(text) = URI.split(text)
    def join(*uris) = URI.join(*uris)
    def unescape(text) = URI.__send__(:unescape_leniently, text)

    def escape(text, unsafe = nil)
      return URI.__send__(:escape_except, text, "-_.!~*'();/?:@&=+$,[]") unless unsafe
      unsafe = Regexp.union(unsafe.chars) if unsafe.is_a?(String)
      text.gsub(unsafe) { |found| found.each_byte.map { |byte| format("%%%02X", byte) }.join }
    end

    def make_regexp(schemes = nil)
      wanted = "(?=(?i:#{Regexp.union(schemes).source}):)" if schemes
      run = ->(marks) { "(?:[-\\w.!~*'()#{marks}]|%\\h\\h)" }
      any = run[';/?:@&=+$,\[\]']
      server = "(?:(#{run[";:&=+$,"]}*)@)?(?:((?:[-.a-zA-Z0-9]|%\\h\\h)+|\\[[\\h:.]+\\])(?::(\\d*))?)?"
      levels = "(?://(?:#{server}|(#{run["$,;:@&=+"]}+))|(?!//))(/#{run[":@&=+$,;/"]}*)?(?:\\?(#{any}*))?"
      Regexp.new("#{wanted}([a-zA-Z][-+.a-zA-Z0-9]*):(?:(#{run[";?:@&=+$,"]}#{any}*)|#{levels})(?:\\#(#{any}*))?")
    end

    def regexp = { ABS_URI: /\A\s*#{make_regexp}\s*\z/, UNSAFE: %r{[^-_.!~*'()a-zA-Z\d;/?:@&=+$,\[\]]}, ESCAPED: /%\h\h/ }

    def extract(text, schemes = nil, &block)
      found = []
      text.scan(make_regexp(schemes)) { found << $& }
      return found unless block
      found.each(&block)
      nil
    end
  end

  class RFC2396_Parser; include Parsing; end
  class RFC3986_Parser; include Parsing; end

  Parser = RFC3986_Parser
  RFC2396_PARSER = RFC2396_Parser.new
  DEFAULT_PARSER = PARSER = RFC3986_PARSER = RFC3986_Parser.new

  def self.extract(text, schemes = nil, &) = DEFAULT_PARSER.extract(text, schemes, &)
  def self.regexp(schemes = nil) = DEFAULT_PARSER.make_regexp(schemes)
  def self.register_scheme(scheme, uri_class) = Schemes.const_set(scheme.to_s.upcase, uri_class)
  def self.scheme_list = Schemes.constants.to_h { |name| [name.to_s, Schemes.const_get(name)] }
  def self.for(scheme, *parts, default: Generic) = scheme_list.fetch(scheme.to_s.upcase, default).new(scheme, *parts)
end
