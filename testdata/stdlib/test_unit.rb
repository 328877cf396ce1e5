require "test/unit"
require "test/unit/ui/console/testrunner"
require "stringio"
Test::Unit::AutoRunner.need_auto_run = false

class Sums < Test::Unit::TestCase
  def self.startup = puts("startup")
  def setup = @list = [1, 2]
  setup { @list << 3 }
  def teardown = print("t")

  def test_passing
    assert_equal 6, @list.sum
    assert_include @list, 3
    assert_in_delta 1.0, 1.0001
    assert_match(/b/, "abc")
    assert_equal "x", assert_raise(KeyError) { raise KeyError, "x" }.message
    assert_nothing_raised { File.exist?("none") }
    assert_kind_of Integer, 1
  end

  def test_wrong = assert_equal(1, 2, "sums")
  def test_nil = assert_nil(1)
  def test_raise = assert_raise(KeyError) { 1 }
  def test_error = raise("boom")
  def test_omitted = omit("not here")
  test("in words") { pend("later") }

  data("one" => 1, "two" => 2)
  def test_data(n) = assert_operator(n, :>, 0)
end

result = Test::Unit::UI::Console::TestRunner.run(Sums, output: StringIO.new)
puts "", result, result.passed?
result.faults.sort_by(&:test_name).each { p [it.label, it.test_name, it.message] }

include Test::Unit::Assertions
p((assert_true(nil) rescue $!.class))
