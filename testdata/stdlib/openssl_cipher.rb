require "openssl"

def show
  p yield
rescue OpenSSL::OpenSSLError, ArgumentError => e
  p e.class
end

def start(name, direction)
  cipher = OpenSSL::Cipher.new(name).send(direction)
  cipher.key = ("a".."z").to_a.join.*(2)[0, cipher.key_len]
  cipher.iv = "\xFF".b * cipher.iv_len
  cipher
end

def hex(bytes) = bytes.unpack1("H*")

text = "é, and more than four blocks of text, which do not end at the end of a block"
%w[aes-128-cbc AES-256-CBC aes256 aes-192-ecb aes-128-ctr aes-256-cfb aes-128-ofb aes-256-gcm chacha20-poly1305 des-ede3-cbc].each do |name|
  cipher, back = start(name, :encrypt), start(name, :decrypt)
  cipher.auth_data = back.auth_data = "head" if cipher.authenticated?
  pieces = text.b.unpack("a5a11a17a*").map { cipher.update(it) } << cipher.final
  back.auth_tag = cipher.auth_tag if cipher.authenticated?
  plain = pieces.join.unpack("a16a3a*").map { back.update(it) } << back.final
  p [cipher.name, cipher.block_size, pieces.map(&:size), plain.map(&:size), plain.join == text.b, OpenSSL::Digest.hexdigest("MD5", pieces.join)]
  puts hex(cipher.auth_tag) if cipher.authenticated?
end

long = OpenSSL::Cipher::AES.new(128, :GCM).encrypt
long.iv_len = 16
long.key = long.iv = "k" * 16
puts hex(long.update("message") + long.final + long.auth_tag(12))
old = OpenSSL::Cipher::AES256.new(:CBC).encrypt
old.pkcs5_keyivgen("password", "saltsalt")
puts hex(old.update("a") + old.final)

show { start("aes-128-gcm", :decrypt).tap { it.auth_tag = "x" * 16 }.then { it.update("a") + it.final } }
show { start("aes-128-gcm", :decrypt).then { it.update("a") + it.final } }
show { start("aes-128-cbc", :decrypt).then { it.update("a" * 16) + it.final } }
show { start("aes-128-cbc", :decrypt).then { it.update("a") + it.final } }
show { start("aes-128-cbc", :encrypt).tap { it.padding = 0 }.then { (it.update("a" * 16) + it.final).size } }
show { start("aes-128-cbc", :encrypt).key = "short" }
show { start("aes-128-cbc", :encrypt).auth_data = "" }
show { OpenSSL::Cipher.new("aes-128-cbc").encrypt.update("a") }
show { OpenSSL::Cipher.new("rot13") }
show { OpenSSL::Cipher.new("aes-256-gcm").encrypt.then { [it.random_key.size, it.random_iv.size] } }

puts hex(OpenSSL::KDF.hkdf("secret", salt: "s", info: "i", length: 40, hash: "SHA256"))
puts hex(OpenSSL::KDF.scrypt("secret", salt: "s", N: 16, r: 2, p: 1, length: 16))
show { OpenSSL::KDF.scrypt("secret", salt: "s", N: 15, r: 2, p: 1, length: 16) }

wrong = OpenSSL::Cipher.new("aes-128-cbc").decrypt
wrong.key, wrong.iv = "k" * 16, "i" * 16
wrong.update("a" * 16)
p((wrong.final rescue $!.message))
