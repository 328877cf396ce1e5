require "minitest"
require "minitest/spec"

class Checks < Minitest::Test
  def setup = @list = [1, 2]
  def test_equal = assert_equal(3, @list.size, "size")
  def test_error = Integer("x")
  def test_skip = skip
  def test_nil = assert_nil(1)
  def test_includes = assert_includes(@list, 3)
  def test_nothing_raised = assert_raises(KeyError) { 1 }
  def test_delta = assert_in_delta(1.0, 1.5, 0.1)
  def test_refute = refute(1)
  def test_operator = assert_operator(1, :>, 2)
  def test_predicate = refute_predicate(@list, :any?)

  def test_passing
    assert_match(/b/, assert_raises(ArgumentError) { raise ArgumentError, "abc" }.message)
    assert_output("hi\n") { puts "hi" }
    refute_empty @list
    assert_kind_of Array, @list
  end
end

specs = []
describe Array do
  let(:list) { [] }
  before { list << 1 }
  it("holds") { _(list).must_equal [1] }
  specs << self
  describe "when full" do
    before { list << 2 }
    it("grows") { _(list.size).must_be :>, 2 }
    it("raises") { _ { list.fetch(9) }.must_raise IndexError }
    specs << self
  end
end

Minitest.seed = 1
[Checks, *specs].each do |suite|
  suite.runnable_methods.sort.each do |name|
    result = suite.new(name).run
    puts "#{suite} #{name} #{result.result_code} #{result.assertions}"
    puts result.failure.message if result.result_code == "F"
  end
end

class MoreAssertions < Minitest::Test
  def before_setup = print("before ")
  def after_teardown = puts("after")

  def test_all
    refute_in_delta 1, 2
    refute_path_exists "none"
    assert_pattern { [1] => [Integer] }
    refute_pattern { [1] => [String] }
    p assert_throws(:done) { throw :done, 5 }
    assert_path_exists "none"
  end
end
MoreAssertions.new("test_all").run.then { p it.assertions, it.failures.map(&:message), it.time.class }

class Reported < Minitest::Test
  def test_error = raise("boom")
  def test_long = assert_equal("one\ntwo\nthree", "one\n2\nthree")
  def test_passing = assert_operator([], :empty?)
  def test_skipped = skip("later")
end
reporter = Minitest::StatisticsReporter.new(StringIO.new).tap(&:start)
Minitest.seed = 3
Reported.run_suite(reporter, exclude: "test_none")
reporter.report
p Reported.runnable_methods, [reporter.count, reporter.assertions, reporter.failures, reporter.errors, reporter.skips]
reporter.results.each { p [it.name, it.failure.result_label, it.failure.error.class, it.failure.error.message] }
