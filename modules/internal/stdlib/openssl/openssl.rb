module OpenSSL
  VERSION = "4.0.2"
  OPENSSL_VERSION = OPENSSL_LIBRARY_VERSION = "OpenSSL 3.5.0 (as Adjutant provides it)"
  OPENSSL_VERSION_NUMBER = 0x30500000
  OPENSSL_FIPS = false

  # Most scripts want only a digest or an HMAC, and should not wait for the rest.
  autoload :ASN1, "openssl/pkey"
  autoload :BN, "openssl/pkey"
  autoload :BNError, "openssl/pkey"
  autoload :Cipher, "openssl/pkey"
  autoload :PKey, "openssl/pkey"
  autoload :Primitives, "openssl/pkey"
  autoload :X509, "openssl/pkey"

  def self.fips_mode = false
  def self.errors = []

  module KDF
    def self.scrypt(password, salt:, r:, p:, length:, **cost)
      n = cost.fetch(:N) { raise ArgumentError, "missing keyword: :N" }
      Primitives.scrypt(password, salt, n, r, p, length) or raise KDFError, "EVP_PBE_scrypt"
    end

    # As RFC 5869 has it.
    def self.hkdf(secret, salt:, info:, length:, hash:)
      key, block, out = HMAC.digest(hash, salt, secret), "", String.new
      raise KDFError, "EVP_PKEY_derive" if length > 255 * key.bytesize
      1.upto(length.ceildiv(key.bytesize)) { out << block = HMAC.digest(hash, key, block + info.b + it.chr) }
      out.byteslice(0, length)
    end
  end

  module PKCS5
    def self.pbkdf2_hmac_sha1(password, salt, iterations, length) = pbkdf2_hmac(password, salt, iterations, length, "SHA1")
  end

  module SSL
    def self.verify_certificate_identity(certificate, host)
      names = "#{certificate.find_extension("subjectAltName")&.value}".split(", ").grep(/\A(DNS|IP Address):/)
      names = certificate.subject.to_a.select { it[0] == "CN" }.map { "DNS:#{it[1]}" } if names.empty?
      patterns = ["DNS:#{host}", "IP Address:#{host}", "DNS:#{host.sub(/\A[^.]+(?=\.)/, "*")}"]
      names.any? { |name| patterns.any? { it.casecmp?(name) } }
    end
  end
end

class Integer
  def to_bn = OpenSSL::BN.new(self)
end
