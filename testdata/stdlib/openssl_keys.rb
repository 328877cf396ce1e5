require "openssl"

# CRuby made these keys for this test, and they protect nothing.
RSA_PEM = <<~PEM
  -----BEGIN RSA PRIVATE KEY-----
  Proc-Type: 4,ENCRYPTED
  DEK-Info: AES-128-CBC,DC78BE8C10ED76278F6566389A397620

  GMgR/JPt24OPjCJeu5fMD7z2Evt1HIbCa9PQGkUelUFFsk1ACdY6xD1tR/IKDqQ/
  97VD5t0mQ5fHHmuJwBvybnDayuua6c73k3bZ2s36oDE5pUI2NJP9BZaOI0v4ozVw
  KE076qxb0LJYGFAYLVdli0Bm1w3P0B/1KJ8G1Pe4qlidT2UeYKXpNdEMiUDzX7Ur
  9eBTDnmFjcn/kMIfHfwr9mRr/b+9J1VgJ0VeJdz6s/VPsn65kxrqNvzbw7wVRrv2
  mv6xctlWBxJ7xBRlWsa58mCFdd6UnHq2F9ZYmIv1pPzMYAz+KiZsQSS3rkYPPD1B
  XEt+b07lKmfaGWp3KIgMItBdfuHS3dRrkT4xZWYLEwCWBEvxawwqWEXaAmbDeTxx
  h8p+umd7+NJTMat3lATybHzkBCHwS1xdlm0DyzHPfPFhWSHV0di5N2hGn43A1k9V
  +j3K9I0g5/j9MD1PjaVK23VGUQZMTZC8aIpn6V72ILd+mL9kmS0y3nOs1XrXYcv5
  vt7vQR8DqyC9n49VtkKtj7eqd+HtOYH4MJcBDaM1A742oTqZmzrrrF2n55+v0udO
  gmEtivauAFgvr5AlF0JINCa2oq3Cq1aAKZYegYagH2Od+sTWguBBBwcB11dhTx+1
  3d7LVWgVrgitPG6pqNuO7zKEOFDyiy9SAQSNAORKnEoPGvvEbQnM9n4Q3PtIiWnV
  qhKBeWLPwcKD50vziCiXyv6wSAtCs/g7naYiAU1cL+WizmGaM1HQjBLAYzWwYR5B
  tOlDojP8HLHrsOWvOqMwYLLCfOP1yq8YN3OtvwtNI1eJnxHC3Zu39RYc2ZQsa/TD
  -----END RSA PRIVATE KEY-----
PEM
EC_PEM = <<~PEM
  -----BEGIN ENCRYPTED PRIVATE KEY-----
  MIH0MF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBCJCQzVFNspEZHmkFk5
  b9/7AgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQCu3hthE/S8UJfqVC
  S4YcVwSBkI1o7M6IqJXUYf7xANPdgz+5JzPwiQtnoewfDS4uZgIGoNd0bdxvCrTg
  OtereUQWVhVdnsIgGZ+xzrKtvIn7zxdVZD7IY48av8i3k3V85uqdKPfukQLvfCpL
  a8GPR/O1k93R0lexXEeVJzx2V/84mjCstwNfEazaTqmcP7z5+DaLEhftvNPePobM
  9AJEsrz0Pg==
  -----END ENCRYPTED PRIVATE KEY-----
PEM
EC_SIGNATURE = "MEQCIGoLkHvC27G08EMz54Z6TqAwioOdZvoUQfC7trSHcVkdAiA6gVhTVam4fxIXYRIU2ocjymKi9fMgO+amCYAKVDf9Qw==".unpack1("m")
SEALED = "LBvUTynGIABCfhdmNtlEKzbU6pzVMqYvly4t9HBXHagU1wayYUwp9Js8EtcwbBVu3+1024ynMcMG3hs9SpWh4U+qsJHGWOJKNryRI1SodJ5hYkQYbHocKoluW+XqeV/20B5eFrtTp96jzxwwo3Iq1C/9w8Xh7UMRuVIMN0bGqpk=".unpack1("m")

def show
  p yield
rescue OpenSSL::OpenSSLError => e
  p e.class
end

def sum(bytes) = OpenSSL::Digest.hexdigest("MD5", bytes)

rsa, ec = OpenSSL::PKey::RSA.new(RSA_PEM, "password"), OpenSSL::PKey.read(EC_PEM.gsub("\n", "\r\n")) { "password" }
ed = OpenSSL::PKey.new_raw_private_key("ED25519", "s" * 32)
[rsa, ec].each { |key| p [key.class, key.private?, key.oid, *[key.to_pem, key.to_der, key.public_to_pem].map { sum(it) }] }
p rsa.n.num_bits, rsa.e.to_i, rsa.p * rsa.q == rsa.n, rsa.public_key.private?, sum(rsa.private_to_pem), sum(rsa.public_key.to_pem)
p ec.group.curve_name, ec.group.degree, sum(ec.public_key.to_bn.to_s(2)), sum(ec.private_key.to_s(16)), sum(ed.public_to_pem), ed.oid
p sum(rsa.sign("SHA256", "text")), sum(rsa.private_encrypt("text")), sum(ed.sign(nil, "text")), ec.verify("SHA256", EC_SIGNATURE, "text")
p rsa.private_decrypt(SEALED, OpenSSL::PKey::RSA::PKCS1_OAEP_PADDING), rsa.private_decrypt(rsa.public_encrypt("a")), rsa.public_decrypt(rsa.private_encrypt("b"))
oaep = { rsa_padding_mode: "oaep", rsa_oaep_md: "SHA256" }
p rsa.decrypt(rsa.encrypt("c", oaep), oaep)
p rsa.verify_pss("SHA256", rsa.sign_pss("SHA256", "d", salt_length: :digest, mgf1_hash: "SHA256"), "d", salt_length: :auto, mgf1_hash: "SHA256")

[OpenSSL::PKey::RSA.generate(1024), OpenSSL::PKey::EC.generate("secp521r1"), OpenSSL::PKey.generate_key("ED25519")].each do |key|
  digest = OpenSSL::Digest.new("SHA384") unless key.oid == "ED25519"
  signature, public = key.sign(digest, "text"), OpenSSL::PKey.read(key.public_to_pem)
  again = OpenSSL::PKey.read(key.private_to_pem("aes-128-cbc", "word"), "word")
  p [public.verify(digest, signature, "text"), public.verify(digest, signature, "other"), again.compare?(key)]
end
p OpenSSL::PKey::EC.new(ec.export("des3", "word"), "word").to_der == ec.to_der
other, a, b = OpenSSL::PKey::EC.generate("prime256v1"), *Array.new(2) { OpenSSL::PKey.generate_key("X25519") }
p ec.dh_compute_key(other.public_key) == other.derive(ec), a.derive(b) == b.derive(a)
p OpenSSL::ASN1.decode(EC_SIGNATURE).then { [it.value.map { it.value.class }, it.to_der == EC_SIGNATURE] }
p OpenSSL::ASN1::Sequence([OpenSSL::ASN1::Integer(-129), OpenSSL::ASN1::ObjectId("CN"), OpenSSL::ASN1::UTF8String.new("a", 1, :EXPLICIT)]).to_der
show { OpenSSL::PKey.read(EC_PEM, "wrong") }
show { OpenSSL::PKey::RSA.new("no key") }
show { rsa.public_encrypt("a" * 200) }

def certificate(name, key, issuer, signer, extensions)
  made = OpenSSL::X509::Certificate.new
  made.version, made.serial, made.public_key = 2, 2**70, key
  made.subject = OpenSSL::X509::Name.parse(name)
  made.issuer = (issuer || made).subject
  made.not_before, made.not_after = Time.utc(2020), Time.utc(2060)
  factory = OpenSSL::X509::ExtensionFactory.new(issuer || made, made)
  extensions.each { made.add_extension(factory.create_extension(*it)) }
  made.sign(signer, "SHA256")
end

root = certificate("/C=DE/O=Müller, Ltd/CN=Root", rsa, nil, rsa,
                   [["basicConstraints", "CA:TRUE, pathlen:1", true], ["keyUsage", "critical, keyCertSign, cRLSign"], %w[subjectKeyIdentifier hash]])
leaf = certificate("CN=example.com", ec, root, rsa,
                   [["subjectAltName", "DNS:*.example.com, IP:10.0.0.1, IP:::1"], %w[extendedKeyUsage serverAuth,clientAuth], %w[authorityKeyIdentifier keyid:always]])
p sum(root.to_pem), sum(leaf.to_der)
OpenSSL::X509::Certificate.load(root.to_pem + leaf.to_pem).each do |read|
  p [read.subject.to_s, read.subject.to_utf8, read.subject.to_s(OpenSSL::X509::Name::RFC2253), read.subject.to_a], read.issuer == root.subject
  p [read.serial.to_s(16), read.version, read.not_after, read.signature_algorithm, read.public_key.class, read.verify(rsa), read.check_private_key(ec)]
  puts read.extensions
end
p %w[a.example.com example.com a.b.example.com 10.0.0.1].map { OpenSSL::SSL.verify_certificate_identity(leaf, it) }
[[root, leaf, 2030], [root, leaf, 2070], [root, leaf, 2010], [nil, leaf, 2030], [nil, root, 2030]].each do |trusted, subject, year|
  store = OpenSSL::X509::Store.new
  store.add_cert(trusted) if trusted
  store.time = Time.utc(year)
  p [store.verify(subject), store.error, store.error_string]
end
leaf.serial = 3
p leaf.verify(rsa)
show { OpenSSL::X509::Certificate.new("junk") }

request = OpenSSL::X509::Request.new
request.version, request.subject, request.public_key = 0, root.subject, rsa.public_key
request = OpenSSL::X509::Request.new(request.sign(rsa, OpenSSL::Digest.new("SHA256")).to_pem)
p sum(request.to_der), request.verify(request.public_key)
