package adjutant_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
)

// What CRuby does too is in testdata/stdlib. These have no counterpart there.
func TestLibrariesWhereTheyDifferFromCRuby(t *testing.T) {
	for source, want := range map[string]string{
		`require "cgi"; p CGI.parse("a=1&a=2+3&b&c=%41"), CGI.parse("")["x"]`:                                                       `{"a" => ["1", "2 3"], "b" => [], "c" => ["A"]}` + "\n[]",
		`require "etc"; require "io/console"; p [Etc.nprocessors, $stdout.winsize, IO.console]`:                                     "[1, [25, 80], nil]",
		`require "ripper"; begin; Ripper.sexp("1").flatten.first == :program; rescue NotImplementedError => e; puts e.message; end`: "use Ripper.lex",
		`require "logger"; Logger.new("a.log").close; Logger.new("a.log").warn("x")
		p File.readlines("a.log").map { it[0] }`: `["#", "W"]`,
		`require "readline"; require "stringio"; $stdin = StringIO.new("a\n"); p Readline.readline("> ", true), Readline::HISTORY`: "> \"a\"\n[\"a\"]",
		`begin; require "no" + "ne"; rescue LoadError => e; p e.path; end`:                                                         `"none"`,
		`p((Gem::Version.new("1." * 600 + "1") rescue $!.class))`:                                                                  "ArgumentError",
	} {
		result, err := openInterpreter(t, t.TempDir()).Eval(t.Context(), "turn.rb", source)
		if assert.NoError(t, err, source) {
			assert.Contains(t, result.Stdout, want, source)
		}
	}
}

func TestLibrariesInRubyHaveNoFalseFindings(t *testing.T) {
	for _, name := range []string{"benchmark", "delegation", "ipaddr", "optparse", "ostruct", "timeout", "tsort"} {
		source := readFile(t, "testdata/stdlib/"+name+".rb")
		assert.Empty(t, assessedCalls(t, openInterpreter(t, t.TempDir()), source), name)
	}
}

func TestPureLibrariesGetAnExactAssessment(t *testing.T) {
	for source, want := range map[string][]string{
		readFile(t, "testdata/stdlib/matrix.rb"):                                                                                              nil,
		readFile(t, "testdata/stdlib/openssl_keys.rb"):                                                                                        nil,
		readFile(t, "testdata/stdlib/rss.rb"):                                                                                                 nil,
		`require "rexml/document"; REXML::Document.new("<a/>").elements.each("a") { File.delete(it.text) }`:                                   {"File.delete"},
		`require "rexml/document"; REXML::Document.new(File.open("a")).root.attributes["b"].upcase`:                                           {"File#read", "File.open"},
		`require "rexml/document"; File.open("a", "w") { REXML::Document.new("<a/>").write(it) }`:                                             {"File#<<", "File.open"},
		`require "rexml/document"; class Ear; def text(t) = File.size(t); end; REXML::Document.parse_stream("<a>b</a>", Ear.new)`:             {"File.size"},
		`require "prism"; class V < Prism::Visitor; def visit_def_node(n) = File.size(n.name); end; V.new.visit(Prism.parse_file("a").value)`: {"File.read", "File.size"},
		`require "openssl"; OpenSSL::X509::Store.new.add_file("a")`:                                                                           {"File.binread"},
		`require "yaml"; YAML.parse("a").each { File.size(it.value) }`:                                                                        {"File.size"},
	} {
		assert.ElementsMatch(t, want, assessedCalls(t, openInterpreter(t, t.TempDir()), source), "%.200s", source)
	}
}

func TestAnAbsentLibrarySaysWhatToWriteInstead(t *testing.T) {
	for name, want := range map[string]string{
		"rspec": "minitest/autorun", "nokogiri": "rexml/document", "net/smtp": "only by HTTP",
		"bundler/setup": "remove it", "sqlite3": "pstore",
	} {
		_, err := openInterpreter(t, t.TempDir()).Eval(t.Context(), "turn.rb", "require '"+name+"'")
		var failure *adjutant.Error
		if assert.ErrorAs(t, err, &failure, name) {
			assert.Contains(t, failure.Hint, want, name)
		}
	}
}

func TestAutorunReportsAndSetsTheExitCode(t *testing.T) {
	result, _ := openInterpreter(t, t.TempDir()).Eval(t.Context(), "turn.rb", `require "minitest/autorun"
class Notes < Minitest::Test
  def setup = File.write("a.txt", "a")
  def test_kept = assert_equal("a", File.read("a.txt"))
  def test_wrong = assert_equal("b", File.read("a.txt"))
end`)
	assert.Contains(t, result.Stdout, "Notes#test_wrong [turn.rb:5]:\nExpected: \"b\"\n  Actual: \"a\"\n")
	assert.Contains(t, result.Stdout, "2 runs, 2 assertions, 1 failures, 0 errors, 0 skips")
	assert.Equal(t, 1, result.ExitCode)
}

func TestTestUnitReportsAndSetsTheExitCode(t *testing.T) {
	result, _ := openInterpreter(t, t.TempDir()).Eval(t.Context(), "turn.rb", `require "test/unit"
class Notes < Test::Unit::TestCase
  def setup = File.write("a.txt", "a")
  def test_kept = assert_equal("a", File.read("a.txt"))
  test("wrong") { assert_equal("b", File.read("a.txt")) }
end`)
	assert.Contains(t, result.Stdout, "Failure: test: wrong(Notes)\nturn.rb:5:")
	assert.Contains(t, result.Stdout, "2 tests, 2 assertions, 1 failures, 0 errors, 0 pendings, 0 omissions, 0 notifications\n50% passed")
	assert.Equal(t, 1, result.ExitCode)
}

func TestAFailingExitBlockDoesNotHideTheScriptsError(t *testing.T) {
	for source, want := range map[string]string{
		`at_exit { raise "later" }; raise "first"`: "first",
		`at_exit { raise "later" }; exit`:          "later",
		`at_exit { exit 3 }; raise "first"`:        "status 3",
	} {
		_, err := openInterpreter(t, t.TempDir()).Eval(t.Context(), "turn.rb", source)
		assert.ErrorContains(t, err, want, source)
	}
}

// CRuby 4.0 has no minitest/mock to compare with.
func TestMocksAndStubs(t *testing.T) {
	result, err := openInterpreter(t, t.TempDir()).Eval(t.Context(), "turn.rb", `require "minitest/mock"
mock = Minitest::Mock.new.expect(:save, :saved, [String], force: true).expect(:close, nil)
p mock.save("a", force: true), (mock.save("b") rescue $!.message), (mock.verify rescue $!.message), (mock.other rescue $!.class)
p Time.stub(:now, Time.utc(2020)) { Time.now.year }, Time.now.year > 2020
p File.stub(:read, ->(name) { File.write(name, "abc") }) { File.read("a") }, File.read("a")`)
	require.NoError(t, err)
	assert.Equal(t, `:saved
"No more expects available for :save: [\"b\"] {}"
"expected close() => nil"
NoMethodError
2020
true
3
"abc"
`, result.Stdout)
}

// Each line has a library call the script back, in a way that only the library's Ruby shows.
func TestWhatALibraryCallsBackIsAssessed(t *testing.T) {
	for source := range strings.Lines(readFile(t, "testdata/libraries/callbacks.txt")) {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "small.xml"), []byte("<a/>"), 0o600))
		in := openInterpreter(t, dir)
		assert.Empty(t, assessSource(t, in, source).GaveUp, source)
		result, err := in.Eval(t.Context(), "turn.rb", source)
		if assert.NoError(t, err, source) {
			assert.NotEmpty(t, result.Decisions, source)
		}
	}
}

func TestNoLibraryIsTooMuchToAssess(t *testing.T) {
	for source := range strings.Lines(readFile(t, "testdata/libraries/small_uses.txt")) {
		assert.Empty(t, assessSource(t, openInterpreter(t, t.TempDir()), source).GaveUp, source)
	}
}

func TestLibrariesTogetherGetAnExactAssessment(t *testing.T) {
	const start = `%w[delegate json logger optparse ostruct uri yaml].each { require it }
		rows = JSON.parse(File.read("a"), object_class: OpenStruct)
		`
	for _, use := range []string{
		`p rows.map { SimpleDelegator.new(it) }.uniq`,
		`rows.each { it.url = URI(it.link) }; Logger.new($stderr).info(rows.sort_by(&:title).map(&:to_h).to_yaml)`,
		`class Shown < SimpleDelegator; def title = name; end
		options = OpenStruct.new; OptionParser.new { |o| o.on("-o FILE") { options.out = it } }.parse!
		p rows.map { Shown.new(it) }.sort_by(&:title).group_by(&:kind)`,
	} {
		assert.Equal(t, []string{"File.read"}, assessedCalls(t, openInterpreter(t, t.TempDir()), start+use), use)
	}
}

func TestAScriptsOwnFunctionsAreNotALibrarysCallbacks(t *testing.T) {
	const source = `require "rexml/document"; def add(name) = File.delete(name); class Job; def write = File.write("a", "b"); end
		[Job.new].size; REXML::Document.new("<a/>").root.add_element("b")`
	assert.Empty(t, assessedCalls(t, openInterpreter(t, t.TempDir()), source))
}
