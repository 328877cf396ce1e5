require "minitest"
require "minitest/spec"

class Output < Minitest::Test
  def test_captured = assert_equal(["a\n", "b\n"], capture_io { puts "a"; warn "b" })
end

result = Output.new("test_captured").run
p result.passed?, result.source_location
%i[time test_data].each do |name|
  describe("names") { let(name) { 1 } }
rescue ArgumentError => e
  puts e.message
end
