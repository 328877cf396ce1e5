package openssl_test

import (
	"testing"

	"github.com/adjutant/adjutant/modules/internal/scripttest"
)

func FuzzReaders(f *testing.F) {
	scripttest.Fuzz(f, `require "openssl"
		[OpenSSL::ASN1.method(:decode), OpenSSL::PKey.method(:read), OpenSSL::X509::Certificate.method(:new), OpenSSL::X509::Request.method(:new)].each do |reader|
			reader.call(text)
		rescue OpenSSL::OpenSSLError, ArgumentError
		end`,
		"0\x0d\x02\x01\x05\x06\x03U\x04\x03\xa0\x03\x01\x01\xff", "0*0\x05\x06\x03+ep\x03!\x00abcdefghijklmnopqrstuvwxyz012345",
		"-----BEGIN EC PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\nMAA=\n-----END EC PRIVATE KEY-----\n",
		"0\x330\x2c\x02\x01\x010\x000\x000\x1f\x17\x0d200101000000Z\x17\x0e2101010000000Z0\x000\x000\x00\x03\x01\x00")
}

func TestWorkStopsAtTheLimits(t *testing.T) {
	scripttest.Stopped(t, `require "openssl"`,
		`loop { OpenSSL::PKey::RSA.new(2048) }`,
		`OpenSSL::KDF.scrypt("a", salt: "b", N: 1 << 17, r: 8, p: 1, length: 32)`)
}

func TestCiphersAndKeysKeepLabels(t *testing.T) {
	scripttest.Labelled(t, `require "openssl"; cipher = OpenSSL::Cipher.new("aes-128-gcm").encrypt; cipher.key = "k" * 16`,
		`cipher.update(secret)`,
		`cipher.update(secret); cipher.final; cipher.auth_tag`,
		`cipher.key = secret * 8; cipher.update("a")`,
		`OpenSSL::PKey.new_raw_private_key("ED25519", secret * 16).sign(nil, "a")`,
		`OpenSSL::PKey.new_raw_private_key("ED25519", "k" * 32).sign(nil, secret)`)
}
