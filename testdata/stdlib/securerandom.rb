def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

require "securerandom"
show { [SecureRandom.hex.size, SecureRandom.hex(4).match?(/\A\h{8}\z/), SecureRandom.hex != SecureRandom.hex, SecureRandom.bytes(3).encoding, SecureRandom.base64(4).size, SecureRandom.urlsafe_base64(4).size] }
show { [SecureRandom.uuid.match?(/\A\h{8}-\h{4}-4\h{3}-[89ab]\h{3}-\h{12}\z/), SecureRandom.uuid_v7(extra_timestamp_bits: 5).match?(/\A\h{8}-\h{4}-7\h{3}-[89ab]\h{3}-\h{12}\z/)] }
show { [SecureRandom.alphanumeric(30).match?(/\A[[:alnum:]]{30}\z/), Array.new(200) { SecureRandom.random_number(3) }.uniq.sort, SecureRandom.rand(5..5), SecureRandom.random_number.class] }
r = Random.new(1)
show { [r.hex(3), r.base64(4), r.urlsafe_base64(4, true), r.uuid, r.alphanumeric, r.alphanumeric(7, chars: %w[a b c]), r.random_bytes(2)] }
show { SecureRandom.hex(-1) }
show { SecureRandom.uuid_v7(extra_timestamp_bits: 13) }
