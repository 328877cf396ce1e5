def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

require "digest"
require "openssl"
show { [Digest::MD5, Digest::SHA1, Digest::SHA256, Digest::SHA384, Digest::SHA512, Digest::SHA2].map { [_1.hexdigest("é"), _1.base64digest(""), _1.digest("a").encoding, _1.new.block_length, _1.new.size] } }
show { d = Digest::MD5.new << "a"; e = d.dup << "b"; [d, e, d == e, d == d.hexdigest, e.hexdigest!, e.to_s, d.hexdigest("x"), d.new, Digest.hexencode("\xff")] }
show { [Digest::SHA2.new(384).hexdigest, Digest::SHA2.hexdigest("a", 512), Digest::SHA1.hexdigest("x" * 200_000)] }
show { Digest::MD5.hexdigest(1) }
show { [OpenSSL::HMAC.hexdigest("SHA256", "k", "m"), OpenSSL::HMAC.base64digest(OpenSSL::Digest.new("sha1"), "k", "m"), (OpenSSL::HMAC.new("k", "md5") << "a").dup.update("b").hexdigest] }
show { [OpenSSL::Digest::SHA256.hexdigest("a"), OpenSSL::Digest.hexdigest("SHA3-256", "a"), OpenSSL::Digest.new("SHA224", "a").hexdigest, OpenSSL::Digest::SHA1.new.name, OpenSSL.secure_compare("a", "ab"), OpenSSL::SSL::VERIFY_PEER] }
show { OpenSSL.fixed_length_secure_compare("a", "ab") }
show { OpenSSL::Digest.new("none") rescue $!.class }

p OpenSSL::KDF.pbkdf2_hmac("secret", salt: "salt", iterations: 50, length: 45, hash: "sha256").unpack1("H*")
p OpenSSL::PKCS5.pbkdf2_hmac("secret", "salt", 2, 20, OpenSSL::Digest.new("SHA1")).unpack1("H*")
p((OpenSSL::KDF.pbkdf2_hmac("a", salt: "b", iterations: 0, length: 4, hash: "sha1") rescue $!.class))
p OpenSSL::Random.random_bytes(5).then { [it.size, it.encoding] }
p Digest::RMD160.hexdigest("abc"), OpenSSL::Digest.hexdigest("RIPEMD160", "abc"), OpenSSL::Digest.hexdigest("SHA3-224", "abc")
