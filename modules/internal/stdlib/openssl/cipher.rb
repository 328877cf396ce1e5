module OpenSSL
  class Cipher
    class AuthTagError < CipherError; end

    attr_reader :name, :key_len, :iv_len

    def self.ciphers
      %w[128 192 256].product(%w[cbc cfb ctr ecb gcm ofb]).map { |bits, mode| "aes-#{bits}-#{mode}" } +
        %w[aes128 aes192 aes256 chacha20 chacha20-poly1305 des-ede3-cbc des3]
    end

    def initialize(name)
      known = "#{name}".downcase
      raise CipherError, "unsupported cipher algorithm: #{name}" unless Cipher.ciphers.include?(known)
      known = known == "des3" ? "des-ede3-cbc" : known.sub(/\Aaes(\d+)\z/, 'aes-\1-cbc')
      algorithm, bits, @mode = known.split("-")
      @algorithm, @key_len, @unit = algorithm == "aes" ? ["aes", bits.to_i / 8, 16] : algorithm == "des" ? ["des3", 24, 8] : ["chacha20", 32, 64]
      @mode ||= bits || "stream"
      @name = @unit == 64 ? known.sub("chacha", "ChaCha").sub("poly", "Poly") : known.upcase
      @iv_len = authenticated? ? 12 : @mode == "ecb" ? 0 : [@unit, 16].min
      @padded = true
      reset
    end

    def authenticated? = @mode == "gcm" || @mode == "poly1305"
    def block_size = @mode == "cbc" || @mode == "ecb" ? @unit : 1
    def encrypt = tap { @encrypting = true }.reset
    def decrypt = tap { @encrypting = false }.reset
    def random_key = self.key = Random.random_bytes(@key_len)
    def random_iv = self.iv = Random.random_bytes(@iv_len)

    # Pending is input that does not yet fill a block, and plain is all that a tag covers.
    def reset
      @chain, @pending, @plain, @additional = nil, String.new, String.new, String.new
      self
    end

    def key=(key)
      raise ArgumentError, "key must be #{@key_len} bytes" unless String.new(key).bytesize == @key_len
      @key = key.b
    end

    def iv=(iv)
      raise ArgumentError, "iv must be #{@iv_len} bytes" unless String.new(iv).bytesize == @iv_len
      @iv, @chain, @pending, @plain = iv.b, nil, String.new, String.new
    end

    def iv_len=(length)
      @iv_len = aead && length
    end

    def key_len=(length)
      raise CipherError, "invalid key length" unless length == @key_len
    end

    def padding=(padding)
      @padded = padding != 0
    end

    def auth_data=(bytes)
      @additional += aead && bytes.b
    end

    def auth_tag=(tag)
      raise CipherError, "unable to set AEAD tag" unless aead && (1..16).cover?(tag.bytesize)
      @tag = tag.b
    end

    def auth_tag(length = 16)
      raise CipherError, "retrieving the authentication tag failed" unless aead && @encrypting && @tag && (1..16).cover?(length)
      @tag.byteslice(0, length)
    end

    # OpenSSL's own way from a password to a key and an IV.
    def pkcs5_keyivgen(password, salt = nil, iterations = 2048, digest = "MD5")
      raise CipherError, "salt must be an 8-octet string" if salt && salt.bytesize != 8
      bytes, block = String.new, ""
      while bytes.bytesize < @key_len + @iv_len
        block += password.b + "#{salt}".b
        iterations.times { block = Digest.digest(digest, block) }
        bytes << block
      end
      self.key, self.iv = bytes.unpack("a#{@key_len}a#{@iv_len}")
      nil
    end

    def update(bytes, buffer = nil)
      raise CipherError, "key not set" unless @key
      bytes = String.new(bytes).b
      out = block_size == 1 ? stream(bytes) : blocks(bytes)
      @plain << (@encrypting ? bytes : out) if authenticated?
      buffer ? buffer.replace(out) : out
    end

    def final
      raise CipherError, "key not set" unless @key
      return authenticate if authenticated?
      rest, @pending = @pending, String.new
      return String.new if block_size == 1 || !@padded && rest.empty?
      return crypt(rest + (@unit - rest.bytesize).then { it.chr * it }) if @encrypting && @padded
      raise CipherError, "wrong final block length" unless rest.bytesize == @unit
      unpad(crypt(rest))
    end

    private

    def initialize_copy(_original) = @plain = @plain.dup
    def aead = authenticated? || raise(CipherError, "AEAD not supported by this cipher")
    def iv = @iv || "\0" * @iv_len

    def crypt(bytes)
      @chain ||= @mode == "gcm" ? Primitives.first_counter(@key, iv) : @mode == "poly1305" ? "\1\0\0\0".b + iv : iv
      out, @chain = Primitives.crypt(@algorithm, @mode, @key, @chain, bytes, @encrypting)
      out
    end

    # When it deciphers, the last block waits for final, which takes its padding off.
    def blocks(bytes)
      input = @pending + bytes
      whole = (@padded && !@encrypting ? [input.bytesize - 1, 0].max : input.bytesize) / @unit * @unit
      @pending = input.byteslice(whole..)
      crypt(input.byteslice(0, whole))
    end

    # A part of a block is worked at once, and again when the rest of it comes.
    def stream(bytes)
      done, input = @pending.bytesize, @pending + bytes
      whole = input.bytesize / @unit * @unit
      out, @pending = crypt(input.byteslice(0, whole)), input.byteslice(whole..)
      chain = @chain
      out << crypt(@pending.ljust(@unit, "\0"))
      @chain = chain
      out.byteslice(done, bytes.bytesize)
    end

    def unpad(block)
      count = block.getbyte(-1)
      raise CipherError, "cipher final failed: bad decrypt" unless (1..@unit).cover?(count) && block.end_with?(count.chr * count)
      block.byteslice(0, @unit - count)
    end

    def authenticate
      tag = Primitives.tag(@algorithm, @key, iv, @plain, @additional)
      @tag = tag if @encrypting
      raise AuthTagError, "AEAD authentication tag verification failed" unless @tag && OpenSSL.secure_compare(@tag, tag.byteslice(0, @tag.bytesize))
      reset
      String.new
    end

    class AES < Cipher
      def initialize(*parts) = super(["aes", *parts].join("-"))
    end

    class AES128 < Cipher
      def initialize(mode = "CBC") = super("aes-128-#{mode}")
    end

    class AES192 < Cipher
      def initialize(mode = "CBC") = super("aes-192-#{mode}")
    end

    class AES256 < Cipher
      def initialize(mode = "CBC") = super("aes-256-#{mode}")
    end
  end
end
