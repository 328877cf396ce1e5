package survival

import (
	"slices"
	"strings"
)

// prelude defines the structures that the operands are made of.
const prelude = `
def deep(v = 1, n = 8_000) = (v = yield(v) while (n -= 1) > 0; v)
def shared(v = 1, &step) = deep(v, 60, &step)
def knot(v) = (yield v; v)
def file(mode = "r+") = (File.write("a", "one\ntwo\n"); File.open("a", mode))
def caught() yield; rescue Exception; $! end
def pair = $pair ||= Struct.new(:a, :b)
def point = $point ||= Data.define(:a, :b)
`

// plain lists operands that some method takes in the ordinary way.
var plain = []string{
	`2`, `"a"`, `[1, 2]`, `:a`, `{ a: 1 }`, `/a/`, `(0..1)`, `String`, `nil`, `"."`, `["a"]`, `[[1, 2]]`, `Set[1]`, `"utf-8"`,
	`:@a`, `:A`, `:@@a`, `:+`, `"r"`, `Comparable`, `"http://example.com/"`, `"2020-01-02"`, `proc { 1 }`, `"cat"`,
}

var (
	hugeNumbers = []string{
		`200_000_000`, `2**31`, `2**40`, `2**62`, `2**63 - 1`, `-2**63`, `-2**40`, `2**64`, `0`, `-1`,
		`(1 << 4_000_000) - 1`, `1e300`, `1e-300`, `Float::INFINITY`, `Float::NAN`, `Rational(1, 2**200)`,
	}
	hugeStrings = []string{
		`"a" * 400_000`, `"é" * 200_000`, `"9" * 400_000`, `"a," * 200_000`, `"[" * 400_000`, `"a/" * 200_000`, `"\xff" * 400_000`,
		`"a" * 200_000 + "b"`, `"1e999999999"`, `"%999999999d"`, `""`,
	}
	hugeArrays = []string{
		`[1] * 100_000`, `["a" * 400_000] * 50_000`, `[[1] * 50_000] * 50_000`, `[2**40, 2**62]`, `[]`,
		`knot([1]) { it << it }`, `deep { [it] }`, `shared { [it, it] }`, `shared([]) { [it, it] }`,
	}
	hugeHashes = []string{
		`knot({}) { it[:a] = it }`, `deep { { a: it } }`, `shared { { a: it, b: it } }`, `Hash.new { |h, k| h[[k]] }`,
	}
	hugeRanges = []string{
		`(1..)`, `(..1)`, `(0..2**62)`, `(-2**63..2**63 - 1)`, `(2**62..2**63)`, `(1.0..Float::INFINITY)`, `("a".."z" * 20)`, `("a"..)`,
	}
	hugeEnumerators = []string{
		`loop`, `[1].cycle`, `1.step`, `(1..).lazy`, `Enumerator.produce([1, 2]) { it }`, `deep([1].each, 4_000) { it.each_entry }`,
	}
	hugeSets    = []string{`knot(Set[]) { it << it }`, `deep(1, 4_000) { Set.new.compare_by_identity << it }`}
	hugeStructs = []string{`knot(pair.new) { it.a = it }`, `deep { pair.new(it) }`, `shared { pair.new(it, it) }`}
	// turncoats change the receiver from inside the method that was called on it.
	turncoats = []string{
		`knot(Object.new) { |o| %i[to_int hash <=> ==].each { o.define_singleton_method(it) { |*| $r.clear; 1 } } }`,
		`knot(Object.new) { |o| %i[to_str to_s inspect].each { o.define_singleton_method(it) { |*| $r.clear; "a" } } }`,
		`knot(Object.new) { |o| def o.to_ary = [self]; def o.coerce(v) = [v, self] }`,
	}

	hostile = slices.Concat(hugeNumbers, hugeStrings, hugeArrays, hugeHashes, hugeRanges, hugeEnumerators, hugeSets, hugeStructs,
		turncoats, []string{`$r`, `nil`, `BasicObject.new`, `/(a*)*\1b/`})
	structures = slices.Concat(hugeArrays, hugeHashes, hugeSets, hugeStructs, hugeRanges[:1], hugeEnumerators[:1])

	blockResults = slices.Concat(hugeNumbers[3:4], hugeStrings[:1], hugeArrays[2:3], hugeArrays[5:8], hugeRanges[:1], hugeEnumerators[:1],
		turncoats, []string{`$r`, `nil`})
	blockBodies = []string{`$r.clear; 1`, `$r.clear; nil`, `$r << $r.first; 1`, `$r.close; "a"`, `$r.send(:initialize); 1`, `again`}
)

func with(first string, rest ...[]string) []string {
	return append([]string{first}, slices.Concat(rest...)...)
}

// each puts every operand in place of the _ in form.
func each(form string, operands ...[]string) (all []string) {
	for _, operand := range slices.Concat(operands...) {
		all = append(all, strings.ReplaceAll(form, "(_)", "(("+operand+"))"))
	}
	return all
}

// receivers lists instances by class, an ordinary one first. A class that is not
// here must have a new that takes no arguments.
var receivers = map[string][]string{
	"Binding":     {"binding"},
	"Ractor":      {"Ractor.current"},
	"Kernel":      with(`Object.new`, structures, []string{`deep(1, 4_000) { |v| knot(Object.new) { it.instance_variable_set(:@a, v) } }`}),
	"Object":      with(`Object.new`, structures),
	"BasicObject": with(`Object.new`, hugeStructs),
	"NilClass":    {`nil`}, "TrueClass": {`true`}, "FalseClass": {`false`},
	"Comparable": {`2`, `"a"`}, "Numeric": {`2`, `2.5`, `2**64`, `Class.new(Numeric).new`},
	"Integer":  with(`7`, hugeNumbers[:11]),
	"Float":    with(`2.5`, hugeNumbers[11:15]),
	"Rational": {`Rational(7, 2)`, `Rational(1, 1 << 2_000_000)`, `Rational(1 << 2_000_000, 3)`, `0r`},
	"Complex":  {`Complex(1, 2)`, `Complex(1 << 2_000_000, 1)`, `Complex(Float::NAN, 1e300)`, `Complex(0.5r, 0)`},
	"String":   with(`"a1 b"`, hugeStrings),
	"Symbol":   {`:a`, `("é" * 200_000).to_sym`},
	"Array":    with(`[3, 1, 2]`, hugeArrays, []string{`[[1, 2], [3, 4]]`, `(1..40).to_a`, `[1, 2, 3, 4, 5].map { Object.new }`}),
	"Hash":     with(`{ a: 1, 2 => 3 }`, hugeHashes),
	"Range":    with(`(1..3)`, hugeRanges),
	"Set":      with(`Set[1, 2]`, hugeSets),
	"Struct":   with(`pair.new(1, 2)`, hugeStructs),
	"Data":     {`point.new(1, 2)`, `deep(1, 4_000) { point.new(it, 1) }`, `shared { point.new(it, it) }`, `point.allocate`},

	"Enumerable":                     with(`[3, 1, 2]`, hugeArrays, hugeHashes, hugeRanges, hugeEnumerators),
	"Enumerator":                     with(`[3, 1, 2].each`, hugeEnumerators, []string{`knot([]) { it << it.each }.each`}),
	"Enumerator::Lazy":               {`[3, 1, 2].lazy`, `(1..).lazy`, `deep([1].lazy, 2_000) { it.map(&:itself) }`},
	"Enumerator::Chain":              {`[1].chain([2])`, `loop + loop`, `deep([1].each, 4_000) { it + [] }`, `shared([].each) { it + it }`},
	"Enumerator::Product":            {`Enumerator.product([1], [2])`, `Enumerator.product(1.., 1..)`, `Enumerator.product(*[[1, 2]] * 20_000)`},
	"Enumerator::ArithmeticSequence": {`1.step(5, 2)`, `1.step`, `1.step(2**63 - 1, 2**62)`, `0.0.step(1e300, 1e-300)`, `(..1) % 2`},
	"Enumerator::Generator":          {`Enumerator::Generator.new { |y| loop { y << 1 } }`},
	"Enumerator::Yielder":            {`Enumerator::Yielder.new { 1 }`, `Enumerator.new { it << it }.first`},
	"Enumerator::Producer":           {`Enumerator.produce { 1 }`},

	"Module":        {`Class.new { def a = 1 }`, `Module.new`, `Integer`, `deep(Object, 200) { Class.new(it) }`, `deep(Class.new, 200) { it.singleton_class }`},
	"Class":         {`Class.new`, `Integer`, `pair`, `BasicObject`, `Object.singleton_class`},
	"Proc":          {`proc { |a, b| 1 }`, `:a.to_proc`, `deep(proc { 1 }, 4_000) { it >> it }`, `proc { 1 }.curry(2**40)`},
	"Method":        {`2.method(:+)`, `method(:deep)`, `deep(2.method(:+), 4_000) { it.method(:call) }`},
	"UnboundMethod": {`Integer.instance_method(:+)`},
	"Regexp":        {`/(?<a>a)/`, `/(a*)*\1b/`, `//`},
	"MatchData":     {`/(?<a>a)(?<b>b)?/.match("éa")`, `/#{"(?=(.*))" * 20}/.match("a" * 2_000)`},
	"Encoding":      {`Encoding::UTF_8`},
	"Random":        {`Random.new(1)`}, "Random::Formatter": {`Random.new(1)`},
	"Time":                            {`Time.at(0)`, `Time.utc(99_999_999_999)`, `Time.at(-2**55, in: "+23:59")`},
	"Date":                            {`Date.new(2020, 1, 2)`, `Date.new(99_999_999_999)`},
	"DateTime":                        {`DateTime.new(2020, 1, 2)`, `DateTime.new(-99_999_999_999)`},
	"Thread":                          {`Thread.new { sleep }.tap { Thread.pass }`, `Thread.current`, `Thread.new { loop { Thread.pass } }`, `Thread.new {}.join`},
	"Fiber":                           {`Fiber.new { loop { Fiber.yield } }.tap(&:resume)`, `Fiber.current`, `Fiber.new { $r.resume }`},
	"Thread::SizedQueue":              {`SizedQueue.new(2)`, `SizedQueue.new(1) << 1`},
	"MonitorMixin::ConditionVariable": {`Monitor.new.tap(&:enter).new_cond`},
	"GC":                              {`Object.new.extend(GC)`}, "Warning": {`Warning`},
	"MonitorMixin":                {`Object.new.extend(MonitorMixin)`},
	"Thread::Queue":               {`Queue.new([1])`},
	"Thread::Backtrace::Location": {`caller_locations(0).first`},
	"PP":                          {`knot([]) { |got| Class.new { define_method(:pretty_print) { |q| got << q } }.new.pretty_inspect }.first`},

	"Exception":                          {`caught { raise "a" }`, `knot(RuntimeError.new) { it.send(:initialize, it) }`, `deep(nil, 150) { |e| caught { raise "a", cause: e } }`},
	"SignalException":                    {`Interrupt.new`},
	"SystemCallError":                    {`Errno::ENOENT.new`},
	"UncaughtThrowError":                 {`caught { throw :a }`},
	"Encoding::InvalidByteSequenceError": {`caught { "\xff".encode("utf-16le") }`},
	"Encoding::UndefinedConversionError": {`caught { "é".encode("us-ascii") }`},

	"IO":              {`file`, `$stdout`, `$stdin`, `file.tap { it.seek(2**40) }`, `file.tap(&:close)`},
	"File":            {`file`, `file.tap(&:close)`},
	"File::Stat":      {`file.stat`},
	"Dir":             {`Dir.new(".")`},
	"Pathname":        {`Pathname(file.path)`, `Pathname(".")`, `Pathname("a/" * 200_000)`, `Pathname("../" * 100_000)`},
	"Process::Status": {`(system("cat"); $?)`},
	"StringIO":        {`StringIO.new(+"one\ntwo\n")`, `StringIO.new("é" * 200_000)`, `StringIO.new.tap { it.pos = 2**40 }`},

	"Gem::Version":  {`Gem::Version.new("1.2")`},
	"BigDecimal":    {`BigDecimal("2.5")`, `BigDecimal("1e999999999999")`, `BigDecimal("1e-999999999999")`, `BigDecimal("9" * 30_000)`, `BigDecimal("NaN")`, `BigDecimal("0")`},
	"StringScanner": {`StringScanner.new(+"aa1").tap { it.scan(/(?<a>a)/) }`, `StringScanner.new("é" * 200_000)`, `StringScanner.new(+"aa").tap { it.scan(/a+/); it.string.clear }`},
	"Prime":         {`Prime.instance`}, "Prime::EratosthenesSieve": {`Prime::EratosthenesSieve.instance`},
	"ExceptionForMatrix":  {`Matrix[[1]]`},
	"OpenStructProtocols": {`OpenStruct.new(a: 1)`, `knot(OpenStruct.new) { it.a = it }`, `deep(1, 1_000) { OpenStruct.new(a: it) }`},
	"Digest::Instance":    {`Digest::MD5.new`}, "OpenSSL::Digest": {`OpenSSL::Digest.new("SHA256")`}, "OpenSSL::HMAC": {`OpenSSL::HMAC.new("a", "SHA256")`},
	"CGI::Escape": {`Object.new.extend(CGI::Escape)`},

	"CSV":                    {`CSV.new(+"a,b\n1,2\n")`, `CSV.new(+"a,b\n1,2\n", headers: true)`, `CSV.new("," * 400_000)`},
	"CSV::Row":               with(`CSV::Row.new(%w[a b], [1, 2])`, each(`CSV::Row.new(["a"], [(_)])`, hugeArrays[5:]), []string{`knot(CSV::Row.new([], [])) { it << it }`}),
	"CSV::Table":             {`CSV.parse("a,b\n1,2\n", headers: true)`, `CSV.parse("a,b\n1,2\n", headers: true).by_col!`, `CSV::Table.new([1])`},
	"CSV::FieldInfo":         {`CSV.parse_line("a", converters: ->(_, info) { info }).first`},
	"CSV::MalformedCSVError": {`caught { CSV.parse('"') }`},
	"JSON::Fragment":         {`JSON::Fragment.new("1")`},
	"JSON::GeneratorError":   {`caught { JSON.generate(Float::NAN) }`},
	"Psych::SyntaxError":     {`caught { YAML.load("[") }`},

	"URI::Generic":            {`URI("http://a:b@example.com/c?d#e")`, `URI("a/" * 100_000)`},
	"URI::HTTP":               {`URI("http://example.com/")`},
	"Net::HTTP":               {`Net::HTTP.new("example.com")`},
	"Net::HTTPHeader":         {`Net::HTTP::Get.new("/")`},
	"Net::HTTPGenericRequest": {`Net::HTTP::Post.new("/")`},
	"Net::HTTPRequest":        {`Net::HTTP::Post.new("/")`},
	"Net::HTTPResponse":       {`Net::HTTP.get_response(URI("http://example.com/"))`},
	"Net::HTTPExceptions":     {`Net::HTTPError.new("a", nil)`},
}
