module OpenSSL
  module X509
    class NameError < OpenSSLError; end
    class ExtensionError < OpenSSLError; end
    class CertificateError < OpenSSLError; end
    class RequestError < OpenSSLError; end
    class StoreError < OpenSSLError; end

    V_OK = 0
    V_ERR_CERT_NOT_YET_VALID = 9
    V_ERR_CERT_HAS_EXPIRED = 10
    V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT = 18
    V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY = 20

    class Name
      include Comparable

      COMPAT = 0
      RFC2253 = 17892119
      ONELINE = 8520479

      def self.parse(text) = new(text.split(text.start_with?("/") ? "/" : ",").reject(&:empty?).map { it.strip.split("=", 2) })
      def self.parse_openssl(text) = parse(text)
      def self.parse_rfc2253(text) = new(text.scan(/\s*([^=,]+)=((?:\\.|[^,\\])*)/).map { |key, value| [key, value.gsub(/\\(.)/, '\1')] }.reverse)

      def initialize(source = [])
        @entries = []
        return source.each { |key, value, type| add_entry(key, value, type) } if Array === source
        @der = DER.source(source, "NAME")
        DER.members(@der).flat_map { DER.members(it) }.each do |pair|
          key, value = DER.members(pair)
          @entries << [DER.read_oid(key)[1], DER.content(value), DER.tag(value)]
        end
      end

      def add_entry(key, value, type = nil)
        key = DER.read_oid(DER.oid(key))[1]
        type ||= %w[C serialNumber].include?(key) ? ASN1::PRINTABLESTRING : %w[DC emailAddress].include?(key) ? ASN1::IA5STRING : ASN1::UTF8STRING
        @entries, @der = @entries + [[key, value.b, type]], nil
        self
      rescue ASN1::ASN1Error
        raise NameError, "X509_NAME_add_entry_by_txt: invalid field name (name=#{key})"
      end

      def to_a = @entries.map(&:dup)
      def to_der = @der || DER.sequence(*@entries.map { |key, value, type| DER.wrap(0x31, DER.sequence(DER.oid(key), DER.wrap(type, value))) })
      def to_utf8 = @entries.reverse.map { |key, value| "#{key}=#{value.gsub(/[,+"\\<>;]|\A[ #]| \z/) { "\\#{it}" }}" }.join(",").force_encoding("UTF-8")
      def inspect = "#<OpenSSL::X509::Name #{to_utf8}>"
      def <=>(other) = (to_utf8.downcase <=> other.to_utf8.downcase if Name === other)
      alias cmp <=>
      alias eql? ==
      def hash = to_utf8.downcase.hash

      def to_s(form = nil)
        return escape(to_utf8, "\\") if form == RFC2253
        return escape(@entries.map { |key, value| "#{key}=#{value}" }.join(", "), "\\x") if form == COMPAT
        return escape(@entries.map { |key, value| "#{key} = #{value.match?(/[,+<>;]/) ? "\"#{value}\"" : value}" }.join(", "), "\\") if form
        escape(@entries.map { |key, value| "/#{key}=#{value.gsub(%r{[/+]}) { "\\#{it}" }}" }.join, "\\x")
      end

      private def escape(text, prefix) = text.b.gsub(/[^ -~]/n) { format("%s%02X", prefix, it.ord) }.force_encoding("UTF-8")
    end

    KEY_USAGES = {
      "digitalSignature" => "Digital Signature", "nonRepudiation" => "Non Repudiation", "keyEncipherment" => "Key Encipherment",
      "dataEncipherment" => "Data Encipherment", "keyAgreement" => "Key Agreement", "keyCertSign" => "Certificate Sign",
      "cRLSign" => "CRL Sign", "encipherOnly" => "Encipher Only", "decipherOnly" => "Decipher Only"
    }.freeze
    NAME_TAGS = { "email" => 0x81, "DNS" => 0x82, "URI" => 0x86, "IP" => 0x87 }.freeze
    private_constant :KEY_USAGES, :NAME_TAGS

    class Extension
      attr_reader :oid, :value_der
      attr_writer :critical

      def initialize(oid, value = nil, critical = false)
        if value.nil?
          oid, *flag, value = DER.members(DER.source(oid, "EXTENSION"))
          oid, value, critical = DER.read_oid(oid)[0], DER.content(value), flag.any? { DER.content(it) != "\0" }
        end
        @oid, @value_der, @critical = DER.names(oid)[1], DER.source(value, "EXTENSION"), critical
      end

      def critical? = @critical ? true : false
      def to_der = DER.sequence(DER.oid(@oid), (DER.wrap(1, "\xFF") if @critical), DER.wrap(4, @value_der))
      def to_a = [oid, value, critical?]
      def to_h = { "oid" => oid, "value" => value, "critical" => critical? }
      def to_s = "#{oid} = #{"critical, " if @critical}#{value.gsub("\n", ", ")}"
      def ==(other) = Extension === other && to_der == other.to_der

      def value
        case @oid
        when "basicConstraints"
          parts = DER.members(@value_der).group_by { DER.tag(it) }
          "CA:#{parts[1] ? "TRUE" : "FALSE"}#{", pathlen:#{DER.read_integer(parts[2][0])}" if parts[2]}"
        when "keyUsage" then KEY_USAGES.values.zip(DER.content(@value_der).unpack1("xB*").chars).select { it[1] == "1" }.map(&:first).join(", ")
        when "extendedKeyUsage" then DER.members(@value_der).map { DER.read_oid(it)[2] }.join(", ")
        when "subjectAltName" then DER.members(@value_der).map { general_name(it) }.join(", ")
        when "subjectKeyIdentifier" then hex(DER.content(@value_der))
        when "authorityKeyIdentifier" then hex(DER.content(DER.members(@value_der)[0]))
        when "authorityInfoAccess" then DER.members(@value_der).map { DER.members(it) }.map { |how, place| "#{DER.read_oid(how)[2]} - #{general_name(place)}" }.join("\n")
        when "certificatePolicies" then DER.members(@value_der).map { "Policy: #{DER.read_oid(DER.content(it))[2]}" }.join("\n")
        when "crlDistributionPoints" then DER.members(@value_der).map { "Full Name:\n  #{general_name(DER.content(DER.content(DER.content(it))))}\n" }.join("\n")
        else @value_der.gsub(/[^ -~\r\n]/n, ".")
        end.force_encoding("UTF-8")
      end

      private

      def hex(bytes) = bytes.unpack1("H*").upcase.scan(/../).join(":")

      def general_name(item)
        kind, bytes = NAME_TAGS.key(DER.tag(item)), DER.content(item)
        return kind ? "#{kind}:#{bytes}" : "othername:<unsupported>" unless kind == "IP"
        "IP Address:#{bytes.bytesize == 4 ? bytes.bytes.join(".") : bytes.unpack("n*").map { it.to_s(16).upcase }.join(":")}"
      end
    end

    class ExtensionFactory
      attr_accessor :issuer_certificate, :subject_certificate, :subject_request

      def initialize(issuer = nil, subject = nil, request = nil)
        @issuer_certificate, @subject_certificate, @subject_request = issuer, subject, request
      end

      def create_extension(oid, value, critical = false)
        words, oid = value.split(",").map(&:strip), DER.names(oid)[1]
        critical = true if words.delete("critical")
        Extension.new(oid, encode(oid, words), critical)
      end
      alias create_ext create_extension

      private

      def encode(oid, words)
        case oid
        when "basicConstraints"
          DER.sequence((DER.wrap(1, "\xFF") if words.any?(/\ACA:\s*true\z/i)), words.grep(/\Apathlen:/).first&.then { DER.integer(it[/\d+/]) })
        when "keyUsage"
          (words - KEY_USAGES.keys).each { raise ExtensionError, "unknown key usage: #{it}" }
          bits = KEY_USAGES.keys.map { words.include?(it) ? 1 : 0 }.join.sub(/0+\z/, "")
          DER.wrap(3, (-bits.size % 8).chr, [bits].pack("B*"))
        when "extendedKeyUsage" then DER.sequence(*words.map { DER.oid(it) })
        when "subjectAltName" then DER.sequence(*words.map { general_name(*it.split(":", 2)) })
        when "subjectKeyIdentifier" then DER.wrap(4, words == ["hash"] ? key_identifier(@subject_request || @subject_certificate) : [words.join.delete(":")].pack("H*"))
        when "authorityKeyIdentifier" then DER.sequence(DER.wrap(0x80, @issuer_certificate&.subject_key_identifier || key_identifier(@issuer_certificate)))
        else raise ExtensionError, "#{oid} cannot be made from text: give its DER to Extension.new"
        end
      end

      def key_identifier(holder) = Digest.digest("SHA1", (holder or raise ExtensionError, "no certificate is set").public_key.raw_public_key)

      def general_name(kind, text = "")
        tag = NAME_TAGS[kind] or raise ExtensionError, "unsupported option (name=#{kind})"
        return DER.wrap(tag, text) unless kind == "IP"
        return DER.wrap(tag, text.split(".").map(&:to_i).pack("C*")) unless text.include?(":")
        head, tail = text.split("::", 2).map { it.split(":").map(&:hex) }
        DER.wrap(tag, (tail ? head + [0] * (8 - head.size - tail.size) + tail : head).pack("n*"))
      end
    end

    class Attribute
      attr_reader :oid, :value

      def initialize(oid, value)
        @oid, @value = DER.names(oid)[1], value
      end

      def to_der = DER.sequence(DER.oid(@oid), @value.to_der)
    end

    # What a certificate and a request share: a body, an algorithm and a signature.
    module Signed
      attr_accessor :version, :subject

      def public_key = PKey.read(@key || raise(CertificateError, "no public key is set"))
      def signature_algorithm = @algorithm ? DER.read_oid(DER.content(@algorithm))[2] : "NULL"
      def to_der = DER.sequence(@body || raise(CertificateError, "it has not been signed"), @algorithm, DER.bits(@signature))
      def to_s = to_pem
      def ==(other) = self.class == other.class && to_der == other.to_der

      def public_key=(key)
        @key = key.public_to_der
      end

      def sign(key, digest)
        hash = digest && Digest.new(digest).name
        name = PKey::RSA === key ? "RSA-#{hash}" : PKey::EC === key ? "ecdsa-with-#{hash}" : key.oid
        @algorithm = DER.sequence(DER.oid(name), (DER::NULL if PKey::RSA === key))
        @signature = key.sign(hash, @body = @fields = body)
        self
      end

      # What was changed after signing does not verify.
      def verify(key)
        name = DER.read_oid(DER.content(@algorithm))[1]
        raise CertificateError, "signatures by #{name} cannot be verified" unless name.match?(/\A(RSA-|ecdsa-with-|ED25519)/)
        name.start_with?("ED") == (key.oid == "ED25519") && @fields == body && key.verify(name[/SHA\d+|MD5/], @signature, @body)
      end

      private def read(der)
        @body, @algorithm, signature = DER.members(der)
        @signature = DER.content(signature).byteslice(1..)
        yield DER.members(@body)
        @fields = body
      end
    end
    private_constant :Signed

    class Certificate
      include Signed

      attr_accessor :issuer, :extensions
      attr_writer :not_before, :not_after
      attr_reader :serial

      def self.load(text) = DER.read_pem(text).select { it[0] == "CERTIFICATE" }.map { new(it[2]) }.then { it.empty? ? [new(text)] : it }
      def self.load_file(path) = load(File.binread(path))

      def initialize(source = nil)
        @version, @serial, @subject, @issuer, @extensions = 0, BN.new(0), Name.new, Name.new, []
        source && read(DER.source(source, "CERTIFICATE")) do |parts|
          @version = DER.read_integer(DER.content(parts.shift)) if DER.tag(parts[0]) == 0xA0
          serial, _, issuer, dates, subject, @key, *rest = parts
          @not_before, @not_after = DER.members(dates).map { DER.read_time(it) }
          @serial, @issuer, @subject = BN.new(DER.read_integer(serial)), Name.new("#{issuer}"), Name.new("#{subject}")
          @extensions = rest.select { DER.tag(it) == 0xA3 }.flat_map { DER.members(DER.content(it)) }.map { Extension.new(it) }
        end
      rescue ASN1::ASN1Error, ArgumentError
        raise CertificateError, "PEM_read_bio_X509: no start line (Expecting: CERTIFICATE)"
      end

      def serial=(number)
        @serial = BN.new(number)
      end

      def not_before = @not_before && Time.at(@not_before.to_i).utc
      def not_after = @not_after && Time.at(@not_after.to_i).utc
      def add_extension(extension) = extension.tap { @extensions += [it] }
      def find_extension(oid) = @extensions.find { it.oid == oid }
      def check_private_key(key) = key.public_to_der == @key
      def subject_key_identifier = find_extension("subjectKeyIdentifier")&.then { DER.content(it.value_der) }
      def authority_key_identifier = find_extension("authorityKeyIdentifier")&.then { DER.content(DER.content(it.value_der)) }
      def crl_uris = find_extension("crlDistributionPoints")&.value&.scan(/URI:(\S+)/)&.flatten
      def ocsp_uris = find_extension("authorityInfoAccess")&.value&.scan(/OCSP - URI:(\S+)/)&.flatten
      def ca_issuer_uris = find_extension("authorityInfoAccess")&.value&.scan(/CA Issuers - URI:(\S+)/)&.flatten
      def tbs_bytes = @body.dup
      def to_pem = DER.pem("CERTIFICATE", to_der)
      def inspect = "#<#{self.class}: subject=#{subject.inspect}, issuer=#{issuer.inspect}, serial=#{serial.inspect}, not_before=#{not_before.inspect}, not_after=#{not_after.inspect}>"

      private def body
        raise CertificateError, "a certificate needs its dates and its public key" unless @not_before && @not_after && @key
        DER.sequence((DER.wrap(0xA0, DER.integer(@version)) if @version > 0), DER.integer(@serial), @algorithm, @issuer.to_der,
                     DER.sequence(DER.time(not_before), DER.time(not_after)), @subject.to_der, @key,
                     (DER.wrap(0xA3, DER.sequence(*@extensions.map(&:to_der))) unless @extensions.empty?))
      end
    end

    class Request
      include Signed

      attr_accessor :attributes

      def initialize(source = nil)
        @version, @subject, @attributes = 0, Name.new, []
        source && read(DER.source(source, "CERTIFICATE REQUEST")) do |version, subject, key, attributes|
          @version, @subject, @key = DER.read_integer(version), Name.new("#{subject}"), key
          @attributes = DER.members(attributes).map { DER.members(it) }.map { |oid, set| Attribute.new(DER.read_oid(oid)[0], ASN1.decode("#{set}")) }
        end
      rescue ASN1::ASN1Error, ArgumentError
        raise RequestError, "no start line (Expecting: CERTIFICATE REQUEST)"
      end

      def add_attribute(attribute) = attribute.tap { @attributes += [it] }
      def to_pem = DER.pem("CERTIFICATE REQUEST", to_der)
      private def body = DER.sequence(DER.integer(@version), @subject.to_der, @key, DER.wrap(0xA0, *@attributes.map(&:to_der)))
    end

    class Store
      MESSAGES = {
        0 => "ok", 9 => "certificate is not yet valid or the system clock is incorrect", 10 => "certificate has expired",
        18 => "self-signed certificate", 20 => "unable to get local issuer certificate"
      }.freeze
      private_constant :MESSAGES
      attr_reader :error, :chain
      attr_writer :time

      def initialize = @trusted = []
      def add_cert(certificate) = tap { @trusted += [certificate.to_der] }
      def add_file(path) = tap { Certificate.load_file(path).each { add_cert(it) } }
      def error_string = MESSAGES[@error]

      def set_default_paths
        @wants_defaults = true
        nil
      end

      def verify(certificate, others = nil)
        now = (@time || Time.now).to_i
        found = Primitives.verify_chain(certificate.to_der, @trusted, (others || []).map(&:to_der), now)
        raise NotImplementedError, "the machine's trusted certificates are not available here: name a file of them with add_file" if found == :issuer && @wants_defaults
        @chain = Array === found ? found.map { Certificate.new(it) } : [certificate]
        @error = case found
                 when :dates then now < certificate.not_before.to_i ? 9 : 10
                 when :issuer then certificate.subject == certificate.issuer ? 18 : 20
                 else 0
                 end
        @error == 0
      end
    end
  end
end
