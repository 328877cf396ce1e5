module OpenSSL
  class BNError < OpenSSLError; end

  class BN
    include Comparable

    def self.rand(bits) = new(Random.random_bytes(bits.ceildiv(8)), 2) >> -bits % 8

    # Base 2 means big-endian bytes.
    def initialize(value, base = 10)
      @value = String === value ? (base == 2 ? value.unpack1("H*").hex : Integer(value, base)) : value.to_i
    rescue ArgumentError
      raise BNError, "invalid number: #{value.inspect}"
    end

    def to_s(base = 10)
      return @value.to_s if base == 10
      digits = @value.abs.to_s(16).upcase.rjust(2 * num_bytes, "0")
      base == 2 ? (zero? ? String.new : [digits].pack("H*")) : "#{"-" if negative?}#{digits}"
    end

    def to_i = @value
    alias to_int to_i
    def to_bn = self
    def inspect = "#<OpenSSL::BN #{@value}>"
    def num_bits = @value.abs.bit_length
    def num_bytes = num_bits.ceildiv(8)
    def zero? = @value == 0
    def one? = @value == 1
    def odd? = @value.odd?
    def negative? = @value < 0
    def hash = @value.hash
    def eql?(other) = BN === other && self == other
    def <=>(other) = (@value <=> other.to_i if BN === other || Integer === other)
    def coerce(other) = [other, @value]
    def +(other) = BN.new(@value + other.to_i)
    def -(other) = BN.new(@value - other.to_i)
    def *(other) = BN.new(@value * other.to_i)
    def %(other) = BN.new(@value.remainder(other.to_i))
    def /(other) = [BN.new((@value - (self % other).to_i) / other.to_i), self % other]
    def **(other) = BN.new(@value**other.to_i)
    def <<(bits) = BN.new(@value << bits)
    def >>(bits) = BN.new(@value >> bits)
    def gcd(other) = BN.new(@value.gcd(other.to_i))
    def mod_exp(power, modulus) = BN.new(@value.pow(power.to_i, modulus.to_i))

    def mod_inverse(modulus)
      a, b, x, y = @value % modulus.to_i, modulus.to_i, 1, 0
      a, b, x, y = b, a % b, y, x - a / b * y until b == 0
      a == 1 ? BN.new(x % modulus.to_i) : raise(BNError, "no inverse")
    end
  end

  # The encoding of ASN.1 that keys and certificates use, as plain strings.
  module DER
    # Each object identifier, with its short name and its long one.
    NAMES = <<~TABLE.lines(chomp: true).map { it.split(" ", 3).then { |oid, short, long| [oid, short, long || short] } }.freeze
      2.5.4.3 CN commonName
      2.5.4.4 SN surname
      2.5.4.5 serialNumber
      2.5.4.6 C countryName
      2.5.4.7 L localityName
      2.5.4.8 ST stateOrProvinceName
      2.5.4.9 street streetAddress
      2.5.4.10 O organizationName
      2.5.4.11 OU organizationalUnitName
      2.5.4.12 title
      2.5.4.15 businessCategory
      2.5.4.17 postalCode
      2.5.4.42 GN givenName
      0.9.2342.19200300.100.1.1 UID userId
      0.9.2342.19200300.100.1.25 DC domainComponent
      1.2.840.113549.1.9.1 emailAddress
      1.2.840.113549.1.9.14 extReq Extension Request
      2.5.29.14 subjectKeyIdentifier X509v3 Subject Key Identifier
      2.5.29.15 keyUsage X509v3 Key Usage
      2.5.29.17 subjectAltName X509v3 Subject Alternative Name
      2.5.29.19 basicConstraints X509v3 Basic Constraints
      2.5.29.31 crlDistributionPoints X509v3 CRL Distribution Points
      2.5.29.32 certificatePolicies X509v3 Certificate Policies
      2.5.29.35 authorityKeyIdentifier X509v3 Authority Key Identifier
      2.5.29.37 extendedKeyUsage X509v3 Extended Key Usage
      1.3.6.1.5.5.7.1.1 authorityInfoAccess Authority Information Access
      1.3.6.1.5.5.7.48.1 OCSP
      1.3.6.1.5.5.7.48.2 caIssuers CA Issuers
      1.3.6.1.5.5.7.3.1 serverAuth TLS Web Server Authentication
      1.3.6.1.5.5.7.3.2 clientAuth TLS Web Client Authentication
      1.3.6.1.5.5.7.3.3 codeSigning Code Signing
      1.3.6.1.5.5.7.3.4 emailProtection E-mail Protection
      1.3.6.1.5.5.7.3.8 timeStamping Time Stamping
      1.3.6.1.5.5.7.3.9 OCSPSigning OCSP Signing
      1.2.840.113549.1.1.1 rsaEncryption
      1.2.840.113549.1.1.4 RSA-MD5 md5WithRSAEncryption
      1.2.840.113549.1.1.5 RSA-SHA1 sha1WithRSAEncryption
      1.2.840.113549.1.1.10 RSASSA-PSS rsassaPss
      1.2.840.113549.1.1.11 RSA-SHA256 sha256WithRSAEncryption
      1.2.840.113549.1.1.12 RSA-SHA384 sha384WithRSAEncryption
      1.2.840.113549.1.1.13 RSA-SHA512 sha512WithRSAEncryption
      1.2.840.10045.2.1 id-ecPublicKey
      1.2.840.10045.4.1 ecdsa-with-SHA1
      1.2.840.10045.4.3.2 ecdsa-with-SHA256
      1.2.840.10045.4.3.3 ecdsa-with-SHA384
      1.2.840.10045.4.3.4 ecdsa-with-SHA512
      1.2.840.10045.3.1.7 prime256v1
      1.3.132.0.33 secp224r1
      1.3.132.0.34 secp384r1
      1.3.132.0.35 secp521r1
      1.3.101.110 X25519
      1.3.101.112 ED25519
      1.2.840.113549.1.5.12 PBKDF2
      1.2.840.113549.1.5.13 PBES2
      1.2.840.113549.2.7 hmacWithSHA1
      1.2.840.113549.2.9 hmacWithSHA256
      1.2.840.113549.2.11 hmacWithSHA512
      1.2.840.113549.3.7 DES-EDE3-CBC des-ede3-cbc
      2.16.840.1.101.3.4.1.2 AES-128-CBC aes-128-cbc
      2.16.840.1.101.3.4.1.22 AES-192-CBC aes-192-cbc
      2.16.840.1.101.3.4.1.42 AES-256-CBC aes-256-cbc
      2.16.840.1.101.3.4.2.1 SHA256 sha256
    TABLE
    NULL = "\5\0".b.freeze

    class << self
      def wrap(tag, *parts)
        body = parts.map { "#{it}".b }.join.b
        size = body.bytesize < 128 ? body.bytesize.chr : BN.new(body.bytesize).to_s(2).then { (128 + it.bytesize).chr + it }
        tag.chr.b + size + body
      end

      # Returns the tag, the content and the whole of each item in a run of them.
      def split(bytes)
        at, items = 0, []
        while at < bytes.bytesize
          tag, size = bytes.unpack("CC", offset: at)
          raise ASN1::ASN1Error, "header too long" if size.nil? || size == 128 || size > 132 || tag & 31 == 31
          start = at + 2 + (size > 128 ? size - 128 : 0)
          size = bytes.byteslice(at + 2...start).unpack1("H*").hex if size > 128
          raise ASN1::ASN1Error, "too long" if start + size > bytes.bytesize
          items << [tag, bytes.byteslice(start, size).b, bytes.byteslice(at...start + size).b]
          at = start + size
        end
        items
      end

      def tag(item) = "#{item}".getbyte(0)
      def content(item) = (split("#{item}")[0] or raise ASN1::ASN1Error, "header too long")[1]
      def members(item) = split(content(item)).map { it[2] }
      def sequence(*items) = wrap(0x30, *items)
      def bits(bytes) = wrap(3, "\0", bytes)
      def names(name) = NAMES.find { it.include?(name) } || [name, name, name]

      def integer(number, tag = 2)
        size = number.to_i.bit_length / 8 + 1
        wrap(tag, [(number.to_i % (1 << 8 * size)).to_s(16).rjust(2 * size, "0")].pack("H*"))
      end

      def read_integer(item)
        bytes = content(item)
        bytes.unpack1("H*").hex - (bytes >= "\x80".b ? 1 << 8 * bytes.bytesize : 0)
      end

      def oid(name)
        dotted = names("#{name}")[0]
        raise ASN1::ASN1Error, "invalid OBJECT ID: #{name}" unless dotted.match?(/\A[0-2](\.\d+)+\z/)
        first, second, *rest = dotted.split(".").map(&:to_i)
        wrap(6, [40 * first + second, *rest].pack("w*"))
      end

      # Returns the identifier's numbers, its short name and its long one.
      def read_oid(item)
        head, *rest = content(item).unpack("w*")
        first = [(head or raise ASN1::ASN1Error, "invalid object encoding") / 40, 2].min
        names([first, head - 40 * first, *rest].join("."))
      end

      def time(time, tag = (1950..2049).cover?(time.getutc.year) ? 23 : 24) = wrap(tag, time.getutc.strftime(tag == 23 ? "%y%m%d%H%M%SZ" : "%Y%m%d%H%M%SZ"))

      def read_time(item)
        text = content(item)
        text = (text < "50" ? "20" : "19") + text if tag(item) == 23
        Time.utc(*text.unpack("a4a2a2a2a2a2").map(&:to_i))
      end

      def pem(label, der, headers = "") = "-----BEGIN #{label}-----\n#{headers}#{[der].pack("m48")}-----END #{label}-----\n"

      # Returns the label, the headers and the bytes of each block of PEM.
      def read_pem(text)
        text.b.scan(/^[ \t\xEF\xBB\xBF]*-----BEGIN ([A-Z\d ]+)-----\s*((?:[\w-]+: .*\s+)*)([^-]*)-----END/n).map { |label, headers, body| [label, headers, body.unpack1("m")] }
      end

      # Returns the bytes of the first block with such a label, or else all of the source.
      def source(source, label)
        bytes = String === source ? source : source.respond_to?(:to_der) ? source.to_der : source.read
        read_pem("#{bytes}").find { it[0].end_with?(label) }&.last || "#{bytes}".b
      end
    end
  end
  private_constant :DER

  module ASN1
    class ASN1Error < OpenSSLError; end

    CLASSES = %i[UNIVERSAL APPLICATION CONTEXT_SPECIFIC PRIVATE].freeze
    private_constant :CLASSES
    BOOLEAN, INTEGER, BIT_STRING, OCTET_STRING, NULL, OBJECT = 1, 2, 3, 4, 5, 6
    ENUMERATED, UTF8STRING, SEQUENCE, SET, PRINTABLESTRING, T61STRING, IA5STRING, UTCTIME, GENERALIZEDTIME = 10, 12, 16, 17, 19, 20, 22, 23, 24

    class ASN1Data
      attr_accessor :value, :tag, :tag_class

      def initialize(value, tag, tag_class)
        @value, @tag, @tag_class = value, tag, tag_class
      end

      def to_der = DER.wrap(first_byte(Array === @value), content)

      private

      def first_byte(constructed) = CLASSES.index(@tag_class) << 6 | (constructed ? 32 : 0) | @tag
      def content = Array === @value ? @value.map { String === it ? it : it.to_der }.join : @value
    end

    class Primitive < ASN1Data
      attr_accessor :tagging

      def initialize(value, tag = nil, tagging = nil, tag_class = nil)
        @tagging = tagging
        super(value, tag || self.class::TAG, tag_class || (tagging ? :CONTEXT_SPECIFIC : :UNIVERSAL))
      end

      def to_der = @tagging == :EXPLICIT ? DER.wrap(first_byte(true), DER.wrap(self.class::TAG | (Array === @value ? 32 : 0), content)) : super
    end

    class Constructive < Primitive
      include Enumerable

      def each(&) = tap { @value.each(&) }
    end

    class Sequence < Constructive; TAG = 16; end
    class Set < Constructive; TAG = 17; end
    class OctetString < Primitive; TAG = 4; end
    class Null < Primitive; TAG = 5; end
    class UTF8String < Primitive; TAG = 12; end
    class PrintableString < Primitive; TAG = 19; end
    class IA5String < Primitive; TAG = 22; end

    class Boolean < Primitive
      TAG = 1
      private def content = @value ? "\xFF" : "\0"
    end

    class Integer < Primitive
      TAG = 2
      private def content = DER.content(DER.integer(@value))
    end

    class BitString < Primitive
      TAG = 3
      attr_writer :unused_bits

      def unused_bits = @unused_bits || 0
      private def content = unused_bits.chr + @value.b
    end

    class ObjectId < Primitive
      TAG = 6
      def oid = DER.names(@value)[0]
      def sn = DER.names(@value)[1].then { it unless it == oid }
      def ln = DER.names(@value)[2].then { it unless it == oid }
      alias short_name sn
      alias long_name ln
      def ==(other) = oid == other.oid
      private def content = DER.content(DER.oid(@value))
    end

    class UTCTime < Primitive
      TAG = 23
      private def content = DER.content(DER.time(@value, TAG))
    end

    class GeneralizedTime < Primitive
      TAG = 24
      private def content = DER.content(DER.time(@value, TAG))
    end

    class << self
      def Boolean(...) = Boolean.new(...)
      def Integer(...) = Integer.new(...)
      def BitString(...) = BitString.new(...)
      def OctetString(...) = OctetString.new(...)
      def Null(...) = Null.new(...)
      def ObjectId(...) = ObjectId.new(...)
      def UTF8String(...) = UTF8String.new(...)
      def PrintableString(...) = PrintableString.new(...)
      def IA5String(...) = IA5String.new(...)
      def UTCTime(...) = UTCTime.new(...)
      def GeneralizedTime(...) = GeneralizedTime.new(...)
      def Sequence(...) = Sequence.new(...)
      def Set(...) = Set.new(...)

      def decode(der)
        items = decode_all(der)
        items.size == 1 ? items[0] : raise(ASN1Error, "Type mismatch. Expected one item, and found #{items.size}")
      end

      def decode_all(der)
        DER.split(String === der ? der : der.to_der).map do |tag, body, whole|
          case tag
          when 1 then Boolean.new(body != "\0")
          when 2 then Integer.new(BN.new(DER.read_integer(whole)))
          when 3 then BitString.new(body.byteslice(1..)).tap { it.unused_bits = body.getbyte(0) }
          when 4 then OctetString.new(body)
          when 5 then Null.new(nil)
          when 6 then ObjectId.new(DER.read_oid(whole)[1])
          when 12 then UTF8String.new(body)
          when 19 then PrintableString.new(body)
          when 22 then IA5String.new(body)
          when 23 then UTCTime.new(DER.read_time(whole))
          when 24 then GeneralizedTime.new(DER.read_time(whole))
          when 0x30 then Sequence.new(decode_all(body))
          when 0x31 then Set.new(decode_all(body))
          else ASN1Data.new(tag.anybits?(32) ? decode_all(body) : body, tag & 31, CLASSES[tag >> 6])
          end
        end
      end
    end
  end
end
