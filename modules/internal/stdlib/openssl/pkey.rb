module OpenSSL
  # Private keys under a password, in PKCS #8 and in OpenSSL's traditional PEM.
  module KeyEncryption
    ITERATIONS = 2048

    class << self
      def to_pkcs8(der, cipher, password)
        cipher, salt = Cipher.new(Cipher === cipher ? cipher.name : cipher).encrypt, Random.random_bytes(16)
        cipher.key = PKCS5.pbkdf2_hmac(password, salt, ITERATIONS, cipher.key_len, "SHA256")
        derivation = DER.sequence(DER.wrap(4, salt), DER.integer(ITERATIONS), DER.sequence(DER.oid("hmacWithSHA256"), DER::NULL))
        scheme = DER.sequence(DER.sequence(DER.oid("PBKDF2"), derivation), DER.sequence(DER.oid(cipher.name), DER.wrap(4, cipher.random_iv)))
        DER.sequence(DER.sequence(DER.oid("PBES2"), scheme), DER.wrap(4, cipher.update(der), cipher.final))
      end

      def from_pkcs8(der, password)
        algorithm, body = DER.members(der)
        derivation, scheme = DER.members(DER.members(algorithm)[1]).map { DER.members(it) }
        salt, iterations, *rest = DER.members(derivation&.last)
        hash = rest.find { DER.tag(it) == 0x30 }&.then { DER.read_oid(DER.content(it))[1].delete_prefix("hmacWith") } || "SHA1"
        cipher = Cipher.new(DER.read_oid(scheme&.first)[1]).decrypt
        cipher.key = PKCS5.pbkdf2_hmac(password, DER.content(salt), DER.read_integer(iterations), cipher.key_len, hash)
        cipher.iv = DER.content(scheme[1])
        cipher.update(DER.content(body)) + cipher.final
      end

      def to_pem(label, der, cipher, password)
        cipher = Cipher.new(Cipher === cipher ? cipher.name : cipher).encrypt
        iv = Random.random_bytes(cipher.iv_len)
        DER.pem(label, crypt(cipher, der, password, iv), "Proc-Type: 4,ENCRYPTED\nDEK-Info: #{cipher.name},#{iv.unpack1("H*").upcase}\n\n")
      end

      def from_pem(headers, bytes, password)
        name, iv = "#{headers[/DEK-Info: (\S+)/, 1]}".split(",")
        crypt(Cipher.new(name).decrypt, bytes, password, ["#{iv}"].pack("H*"))
      end

      private def crypt(cipher, bytes, password, iv)
        cipher.pkcs5_keyivgen(password, iv.byteslice(0, 8), 1)
        cipher.iv = iv
        cipher.update(bytes) + cipher.final
      end
    end
  end
  private_constant :KeyEncryption

  module PKey
    RSAError = ECError = PKeyError

    class << self
      def read(source, password = nil, &)
        parts = __parts__(source, password, &) or raise PKeyError, "Could not parse PKey"
        (parts[:kind] == "RSA" ? RSA : parts[:kind] == "EC" ? EC : PKey).allocate.__adopt__(parts)
      end

      def generate_key(algorithm, options = {})
        options = options.transform_keys { "#{it}" }
        case "#{algorithm}".upcase
        when "RSA" then RSA.generate(options.fetch("rsa_keygen_bits", 2048).to_i, options.fetch("rsa_keygen_pubexp", 65537).to_i)
        when "EC" then EC.generate(options["ec_paramgen_curve"])
        else new_raw_private_key(algorithm, Random.random_bytes(32))
        end
      end

      def new_raw_private_key(algorithm, bytes) = read(DER.sequence(DER.integer(0), raw_algorithm(algorithm), DER.wrap(4, DER.wrap(4, bytes))))
      def new_raw_public_key(algorithm, bytes) = read(DER.sequence(raw_algorithm(algorithm), DER.bits(bytes)))

      # Returns what Primitives.read_key says of a key in any form, or nil.
      def __parts__(source, password)
        text = String === source ? source : source.respond_to?(:to_der) ? source.to_der : source.read
        _, headers, der = DER.read_pem("#{text}").select { it[0].end_with?("KEY") }.min_by { it[0].include?("PRIVATE") ? 0 : 1 }
        Primitives.read_key(der ||= "#{text}") || begin
          password = "#{password || (yield if block_given?)}"
          Primitives.read_key("#{headers}".empty? ? KeyEncryption.from_pkcs8(der, password) : KeyEncryption.from_pem(headers, der, password))
        end
      rescue OpenSSLError, ArgumentError
        nil
      end

      private def raw_algorithm(name)
        %w[ED25519 X25519].include?("#{name}".upcase) ? DER.sequence(DER.oid("#{name}".upcase)) : raise(PKeyError, "algorithm #{name} not found")
      end
    end

    class PKey
      def __adopt__(parts) = tap { @parts = parts }
      def oid = { "RSA" => "rsaEncryption", "EC" => "id-ecPublicKey" }.fetch(part(:kind), part(:kind))
      def inspect = "#{to_s_of_object.chop} oid=#{oid}>"
      alias to_s_of_object to_s
      def compare?(other) = public_to_der == other.public_to_der
      def public_to_der = part(:public)
      def public_to_pem = DER.pem("PUBLIC KEY", public_to_der)
      def raw_public_key = part(:raw_public)
      def raw_private_key = part(:raw_private)
      def private_to_der(cipher = nil, password = nil) = cipher ? KeyEncryption.to_pkcs8(part(:private), cipher, password) : part(:private)
      def private_to_pem(cipher = nil, password = nil) = DER.pem("#{"ENCRYPTED " if cipher}PRIVATE KEY", private_to_der(cipher, password))
      def derive(other) = Primitives.agree(part(:private), other.public_to_der)
      def sign(digest, data, options = nil) = sign_raw(digest ||= usual_digest, digest ? Digest.digest(digest, data) : data, options)
      def verify(digest, signature, data, options = nil) = verify_raw(digest ||= usual_digest, signature, digest ? Digest.digest(digest, data) : data, options)
      def sign_raw(digest, data, options = nil) = Primitives.sign(part(:private), hash_name(digest), data, salt_length(digest, options))
      def verify_raw(digest, signature, data, options = nil) = Primitives.verify(part(:public), hash_name(digest), data, salt_length(digest, options), signature)
      def encrypt(data, options = nil) = Primitives.encrypt(part(:public), data, *oaep(options))
      def decrypt(data, options = nil) = Primitives.decrypt(part(:private), data, *oaep(options))

      private

      def part(name) = (@parts&.[](name) or raise PKeyError, @parts ? "private key is needed" : "the key has not been made").dup
      def usual_digest = ("SHA256" unless part(:kind) == "ED25519")

      def hash_name(digest)
        raise PKeyError, "invalid digest" if digest && !usual_digest
        digest && Digest.new(digest).name
      end

      def settings(options, *known)
        given = (options || {}).to_h { |name, value| ["#{name}", "#{value}"] }
        (given.keys - known).each { raise PKeyError, "the option #{it} is not supported" }
        given
      end

      # Go takes -1 for the digest's length, and 0 for the longest or for any.
      def salt_length(digest, options)
        given = settings(options, "rsa_padding_mode", "rsa_pss_saltlen", "rsa_mgf1_md")
        return if given.fetch("rsa_padding_mode", "pkcs1") == "pkcs1"
        raise PKeyError, "unsupported padding" unless given["rsa_padding_mode"] == "pss" && given["rsa_pss_saltlen"] != "0"
        raise PKeyError, "the mask must use the signature's digest" if given["rsa_mgf1_md"] && hash_name(given["rsa_mgf1_md"]) != hash_name(digest)
        given["rsa_pss_saltlen"] == "digest" ? -1 : given["rsa_pss_saltlen"].to_i.then { it < -1 ? 0 : it }
      end

      def oaep(options)
        given = settings(options, "rsa_padding_mode", "rsa_oaep_md", "rsa_mgf1_md", "rsa_oaep_label")
        return [nil, nil, nil] if given.fetch("rsa_padding_mode", "pkcs1") == "pkcs1"
        raise PKeyError, "unsupported padding" unless given["rsa_padding_mode"] == "oaep"
        hash = given.fetch("rsa_oaep_md", "SHA1")
        [hash_name(hash), hash_name(given.fetch("rsa_mgf1_md", hash)), [given.fetch("rsa_oaep_label", "")].pack("H*")]
      end
    end

    # What RSA and EC keys share: the forms that came before PKCS #8.
    module Traditional
      def public? = !@parts.nil?
      def private? = public? && @parts.key?(:private)
      def to_der = private? ? part(:traditional) : public_to_der

      def export(cipher = nil, password = nil)
        return public_to_pem unless private?
        label = "#{part(:kind)} PRIVATE KEY"
        cipher ? KeyEncryption.to_pem(label, to_der, cipher, password) : DER.pem(label, to_der)
      end
      alias to_pem export
      alias to_s export
    end
    private_constant :Traditional

    class RSA < PKey
      include Traditional

      PKCS1_PADDING = 1
      NO_PADDING = 3
      PKCS1_OAEP_PADDING = 4

      def self.generate(bits, exponent = 65537) = new(bits, exponent)

      def initialize(source, password = nil, &)
        source = Primitives.generate_key("RSA", source, password || 65537) if ::Integer === source
        @parts = OpenSSL::PKey.__parts__(source, password, &)
        raise PKeyError, "Neither PUB key nor PRIV key" unless @parts && @parts[:kind] == "RSA"
      end

      def public_key = RSA.new(public_to_der)
      def n = params["n"]
      def e = params["e"]
      def d = params["d"]
      def p = params["p"]
      def q = params["q"]
      def dmp1 = params["dmp1"]
      def dmq1 = params["dmq1"]
      def iqmp = params["iqmp"]

      def params
        numbers = private? ? DER.members(to_der).drop(1) : DER.members(part(:raw_public))
        %w[n e d p q dmp1 dmq1 iqmp].zip(numbers.map { BN.new(DER.read_integer(it)) }).to_h
      end

      def public_encrypt(data, padding = PKCS1_PADDING) = encrypt(data, padding_option(padding))
      def private_decrypt(data, padding = PKCS1_PADDING) = decrypt(data, padding_option(padding))
      def private_encrypt(data, padding = PKCS1_PADDING) = sign_raw(nil, data, padding_option(padding))

      def public_decrypt(data, padding = PKCS1_PADDING)
        block = BN.new(data, 2).mod_exp(e, n).to_s(2)
        padding == PKCS1_PADDING && block[/\A\x01\xFF{8,}\0(.*)\z/mn, 1] or raise PKeyError, "padding check failed"
      end

      def sign_pss(digest, data, salt_length:, mgf1_hash:) = sign(digest, data, pss_options(salt_length, mgf1_hash))
      def verify_pss(digest, signature, data, salt_length:, mgf1_hash:) = verify(digest, signature, data, pss_options(salt_length, mgf1_hash))

      private

      def padding_option(padding) = { rsa_padding_mode: { PKCS1_PADDING => "pkcs1", PKCS1_OAEP_PADDING => "oaep" }[padding] }
      def pss_options(salt_length, hash) = { rsa_padding_mode: "pss", rsa_pss_saltlen: salt_length, rsa_mgf1_md: hash_name(hash) }
    end

    class EC < PKey
      include Traditional

      CURVES = { "secp224r1" => "P-224", "prime256v1" => "P-256", "secp384r1" => "P-384", "secp521r1" => "P-521" }.freeze
      private_constant :CURVES

      class Group
        class Error < OpenSSLError; end

        attr_reader :curve_name

        def initialize(name)
          name = Group === name ? name.curve_name : "#{name}"
          @curve_name = CURVES.key(name) || (name if CURVES.key?(name)) or raise Error, "unknown curve name (#{name}): there are #{CURVES.keys.join(", ")}"
        end

        def degree = CURVES[@curve_name][2..].to_i
        def ==(other) = Group === other && curve_name == other.curve_name
      end

      class Point
        attr_reader :group

        def initialize(group, encoded)
          @group, @bytes = group, BN === encoded ? encoded.to_s(2) : encoded.b
        end

        def to_bn(form = :uncompressed) = BN.new(to_octet_string(form), 2)
        def to_octet_string(form) = form == :compressed ? (2 + @bytes.getbyte(-1) % 2).chr + @bytes[1, @bytes.size / 2] : @bytes.dup
        def ==(other) = Point === other && to_bn == other.to_bn
      end

      def self.generate(curve) = new(Group.new(curve)).generate_key!
      def self.builtin_curves = CURVES.map { |name, nist| [name, "NIST curve #{nist}"] }

      def initialize(source, password = nil, &)
        if Group === source || CURVES.key?(source) || CURVES.value?(source)
          @group = Group.new(source)
        else
          @parts = OpenSSL::PKey.__parts__(source, password, &)
          raise PKeyError, "invalid curve name, or not an EC key" unless @parts && @parts[:kind] == "EC"
        end
      end

      def generate_key! = __adopt__(Primitives.read_key(Primitives.generate_key(CURVES[group.curve_name])))
      alias generate_key generate_key!
      alias private_key? private?
      alias public_key? public?
      def group = @group ||= Group.new(part(:curve))
      def check_key = public? || raise(PKeyError, "the key has not been made")
      def public_key = (Point.new(group, part(:raw_public)) if public?)
      def private_key = (BN.new(part(:raw_private), 2) if private?)
      def dsa_sign_asn1(digest) = sign_raw(nil, digest)
      def dsa_verify_asn1(digest, signature) = verify_raw(nil, signature, digest)

      def dh_compute_key(point)
        algorithm = DER.sequence(DER.oid("id-ecPublicKey"), DER.oid(group.curve_name))
        Primitives.agree(part(:private), DER.sequence(algorithm, DER.bits(point.to_octet_string(:uncompressed))))
      end
    end
  end
end
