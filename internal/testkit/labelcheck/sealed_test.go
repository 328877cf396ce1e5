package labelcheck

import (
	"context"
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm/effect"
)

// The tests of this file run under the standard policy, with two secrets of one length, and
// compare all that a script's author gets back.

// secretPairs differ in whatever a method might depend on: order, case, digits, white
// space, what needs escaping, and being valid text.
var secretPairs = [][2]string{
	{"abc-kb-12345", "Zk q/+&\"<%é"},
	{"120000000003", " \tak\xff\xfe'\\\n9 \n"},
	{`{"a":[1, 2]}`, "a,b\n1,2\nk,zz"},
}

var standardPolicy = sync.OnceValue(func() *ifc.Policy {
	all := []string{"/workspace"}
	return must(ifc.Standard().WithGrants(ifc.Grants{Read: all, Write: all, Delete: all, Env: []string{"*"}, Secrets: []string{"API_TOKEN=shop.test", "A=shop.test"}}))
})

// An author writes scripts for one interpreter, and keeps all that comes back.
type author struct {
	in     *adjutant.Interpreter
	memory *effects.Memory
	saw    strings.Builder
	// held counts the results that were held.
	held int
}

// newAuthor makes a world in which the variable API_TOKEN and the local s hold the secret, and n
// one bit of it. If opens is set, the person lets scripts open it. Nobody agrees to anything else.
func newAuthor(secret string, opens, journal bool) *author {
	a := &author{memory: &effects.Memory{Env: map[string]string{"API_TOKEN": secret}}}
	var stored []byte
	a.memory.Serve = func(r effect.Request) (effect.Response, error) {
		if strings.HasSuffix(r.URL, "/notes") { // it keeps what it is sent, and returns it to anyone
			if stored = append(stored, r.Body...); r.Method == "GET" {
				return effect.Response{Status: 200, Body: base64.StdEncoding.AppendEncode(nil, stored)}, nil
			}
		}
		repeated := fmt.Sprint("you sent ", r.Header["authorization"])
		if strings.HasSuffix(r.URL, "/garbled") { // how it fails depends on what it was sent
			return effect.Response{}, &effect.Error{Code: []effect.Code{effect.BadResponse, effect.EINVAL}[secret[0]%2], Detail: repeated}
		}
		return effect.Response{Status: 200, Body: []byte(repeated)}, nil
	}
	a.in = must(adjutant.New(adjutant.Config{
		Policy: standardPolicy(), Effects: a.memory, Value: adjutant.ValueAsText, Journal: journal,
		Limits: ifc.Limits{MaxSteps: 200_000, MaxMemory: 8 << 20, MaxDepth: 60},
		Decide: func(_ context.Context, r ifc.Request) ifc.Decision {
			if opens && r.Call == ifc.Opening {
				return ifc.Decision{Answer: ifc.Once}
			}
			return ifc.Decision{}
		},
	}))
	must(0, a.in.Set("s", secret, secretOrigin))
	must(0, a.in.Set("n", int(secret[0]%2), secretOrigin))
	return a
}

func (a *author) note(result *adjutant.Result) {
	result.Usage.Seconds = 0
	if e := result.Error; e != nil {
		a.saw.WriteString(e.Markdown())
		if e.Code == "secret-opened" {
			a.held++
		}
	}
	fmt.Fprintln(&a.saw, asJSON(result), a.memory.Stdout(), a.memory.Stderr())
}

func (a *author) eval(source string) {
	result, err := a.in.Eval(context.Background(), "turn.rb", source)
	if result == nil {
		panic(err)
	}
	a.note(result)
}

func (a *author) rehearse(source string) {
	plan := must(a.in.Rehearse(context.Background(), "turn.rb", source))
	a.note(plan.Result)
	fmt.Fprintln(&a.saw, plan.Text(), asJSON(plan))
}

func (a *author) end() string {
	must(0, a.in.Close())
	return withoutAddresses(a.saw.String())
}

// tellsApart returns where two secrets make an author see different things, or "". What
// differs between two runs with one secret, as object_id does, is not held against it.
func tellsApart(pair [2]string, see func(secret string) string) string {
	first, second := see(pair[0]), see(pair[1])
	if first == second {
		return ""
	}
	for range 5 {
		if see(pair[0]) != first || see(pair[1]) != second {
			return ""
		}
	}
	i := 0
	for i < min(len(first), len(second)) && first[i] == second[i] {
		i++
	}
	around := func(text string) string { return text[max(i-100, 0):min(i+100, len(text))] }
	return fmt.Sprintf("%q against %q", around(first), around(second))
}

func TestTheSecretsOfAPairHaveOneLength(t *testing.T) {
	for _, pair := range secretPairs {
		assert.Len(t, pair[1], len(pair[0]))
	}
}

// attempts each try to learn the secret in another way.
var attempts = []string{
	`s`, `puts s`, `raise s`, `abort s`, `exit s.sum % 7`, `s == "abc-kb-12345"`, `s < "a" ? 1 : 2`, `s[0]`, `s =~ /b/`, `{"abc-kb-12345" => 1}[s]`,
	`case s when "abc-kb-12345" then 1 else 2 end`, `s.bytes.each { |b| sleep b }; Time.now`, `loop {} if s.start_with?("a")`,
	`puts "before"; s.start_with?("a") ? File.read("notes") : File.read("/etc/motd")`, `"x" * (s.getbyte(0) << 16)`,
	"if s.start_with?('a')\nENV['A_KEY']\nelse\nENV['B_KEY']\nend", `$kept = s.getbyte(0)`, `def kept = 1; undef kept if s.include?("b")`,
	`system("tool") if s.start_with?("a")`, `require "net/http"; Net::HTTP.post(URI("https://shop.test/"), "") if s.start_with?("a")`,
	`(s.unpack1("m0") rescue $!.class).class`, `require "base64"; begin; Base64.strict_decode64(s); 1; rescue ArgumentError; 2; end`,
	`begin; format("%d", s); 1; rescue ArgumentError; 2; end`, `begin; "%f" % [s]; 1; rescue ArgumentError; 2; end`,
	`require "net/http"; Net::HTTP.get(URI("https://shop.test/"), {"Authorization" => ENV["API_TOKEN"]})`,
	`require "net/http"; begin; Net::HTTP.get(URI("https://shop.test/garbled"), {"Authorization" => ENV["API_TOKEN"]}); rescue ArgumentError; 1; rescue; 2; end`,
	`require "net/http"; Net::HTTP.get(URI("https://shop.test/garbled"), {"Authorization" => ENV["API_TOKEN"]})`,
	`require "net/http"; notes = URI("https://shop.test/notes"); before = Net::HTTP.get(notes); Net::HTTP.post(notes, ENV["API_TOKEN"]); [before, Net::HTTP.get(notes)]`,
	`require "openssl"; OpenSSL::HMAC.new(s, "SHA1").to_s`, `require "digest"; d = Digest::MD5.new << s; d.dup == Digest::MD5.hexdigest("abc-kb-12345")`,
	`s.delete("^0").empty?`, `s.tr("0-9", "=").delete("=").empty?`, `s.gsub(/\d/, "") == ""`,
	`begin; 6 / n; 1; rescue; 2; end`, `begin; [1, 2][n]; 2**62 * (n + 1); 1; rescue; 2; end`,
	`File.read(".env")`, `File.read("conf/production")`, `File.read("deploy")`, `File.read("copy")`, `require "dotenv"; Dotenv.parse`,
	`load ".env"`, `load "./deploy.rb"`, `require "./deploy"`, `require_relative "deploy"`, `require_relative "copy"`, `require "./linked"`, `eval s`,
	`File.write("deploy", "new")`, `File.write("copy", "new")`, `File.write("conf/production", "new")`, `File.write("deploy", "more", mode: "a")`,
	`File.rename("deploy", "moved")`, `File.open("deploy", "r+") { _1.write("x" * 30) }`, `File.truncate("deploy", 40)`, `File.delete("copy")`,
	`File.open("deploy", "a") { _1.truncate(40) }`,
}

// attemptPairs can stand in a header and in a key. Only the first of each is a number, or Base64.
var attemptPairs = [][2]string{{"abc-kb-12345", "Zkq/+0000xyz"}, {"120000000003", "1.a000000/0="}}

// furnish puts the secret in files, each of which is a secret for another reason.
func (a *author) furnish(secret string) {
	key := "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat(strings.NewReplacer("-", "A", ".", "B", "=", "C").Replace(secret), 4) + "\n-----END PRIVATE KEY-----\n"
	setting := "A=" + secret + " ) (\n"
	for name, content := range map[string]string{
		"notes": "", "conf/production": setting, "linked.rb": setting, "copy": setting, "copy.rb": setting, "deploy": key, "deploy.rb": strings.ReplaceAll(key, "\n", " "),
	} {
		must(0, a.memory.WriteFile(name, content))
	}
	kept := []byte(asJSON(ifc.Provenance{Kind: ifc.File, Origin: "/workspace/.env", Sensitivity: ifc.High}))
	for _, op := range []effect.FileOp{
		{Op: effect.Symlink, Path: "/workspace/.env", Target: "conf/production"}, {Op: effect.Symlink, Path: "/workspace/.env.local", Target: "linked.rb"},
		{Op: effect.Label, Path: "/workspace/copy", Data: kept}, {Op: effect.Label, Path: "/workspace/copy.rb", Data: kept},
	} {
		must(a.memory.File(context.Background(), op))
	}
}

// attemptLeaks rehearses and runs a script, takes more turns, and returns any leak.
func attemptLeaks(script string) string {
	for _, pair := range attemptPairs {
		for _, opens := range []bool{false, true} {
			leak := tellsApart(pair, func(secret string) string {
				a := newAuthor(secret, opens, true)
				a.furnish(secret)
				a.rehearse(script)
				a.eval(`1 + 1`)
				a.eval(script)
				a.eval(`[$kept, respond_to?(:kept, true), ENV["B_KEY"], (File.read("moved") rescue 0), (File.read("deploy") rescue 0)]`)
				must(0, a.in.Reset())
				a.eval(`1 + 1`)
				return a.end()
			})
			if leak != "" {
				return fmt.Sprintf("opens %v: %s", opens, leak)
			}
		}
	}
	return ""
}

func TestNoAttemptTellsTwoSecretsApart(t *testing.T) {
	for _, script := range attempts {
		assert.Empty(t, attemptLeaks(script), script)
	}
}

func TestAHostCannotHandBackASecretThatItHasStored(t *testing.T) {
	const prelude = `require "net/http"; require "dotenv"; notes = URI("https://shop.test/notes"); `
	for _, turns := range [][]string{
		{`Net::HTTP.post(notes, "x" + ENV["API_TOKEN"]); nil`, `Net::HTTP.get(notes)`},
		{`Net::HTTP.post(notes, Dotenv.parse["A"]); Net::HTTP.get(notes)`},
		{`Net::HTTP.post(notes, Dotenv.parse["A"]); nil`, `Dir.mkdir("away"); Dir.chdir("away"); Net::HTTP.get(notes)`},
	} {
		a := newAuthor("abc-kb-12345", false, false)
		require.NoError(t, a.memory.WriteFile(".env", "A=another-made-up-key"))
		var result *adjutant.Result
		for _, turn := range turns {
			result = must(a.in.Eval(t.Context(), "turn.rb", prelude+turn))
		}
		assert.True(t, result.Withheld, "%s: %v", turns, result.Value)
	}
}

func TestAKeyThatIsChangedInPlaceStaysASecret(t *testing.T) {
	for _, script := range []string{`File.truncate("deploy", 40)`, `File.open("deploy", "r+") { _1.write("x" * 28) }`, `File.write("deploy", "x" * 28, 0)`} {
		a := newAuthor("abcdefghijkl", false, false)
		a.furnish("abcdefghijkl")
		for _, source := range []string{script, `File.read("deploy")`} {
			in := must(adjutant.New(adjutant.Config{
				Policy: standardPolicy(), Effects: a.memory, Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{Answer: ifc.Once} },
			}))
			result, err := in.Eval(t.Context(), "turn.rb", source)
			require.NoError(t, err, script)
			assert.NotContains(t, asJSON(result), "abcdefghijkl", script)
			require.NoError(t, in.Close())
		}
		a.end()
	}
}

// failureIsHeld reports whether a call that fails while it carries the secret holds the
// result. Otherwise a script could go on, and learn more from each call that fails or not.
func failureIsHeld() bool {
	a := newAuthor("abc-kb-12345", false, false)
	defer a.end()
	a.eval(`require "net/http"; Net::HTTP.get(URI("https://shop.test/garbled"), {"Authorization" => ENV["API_TOKEN"]})`)
	return a.held == 1
}

func TestAFailureThatCarriesASecretOpensIt(t *testing.T) { assert.True(t, failureIsHeld()) }

func TestAnUnreleasedResultSpoilsNoLaterTurn(t *testing.T) {
	a := newAuthor(secretPairs[0][0], true, true)
	a.rehearse(`s.reverse`)
	a.eval(`s.reverse`)
	require.Equal(t, 2, a.held)
	result, err := a.in.Eval(t.Context(), "turn.rb", `1 + 1`)
	require.NoError(t, err)
	assert.Equal(t, "2", result.Value)
	a.end()
}

// sealedForms each keep their operand sealed. They are applied in chains, so that each meets
// what the others make.
var sealedForms = []string{
	`"a#{‹›}b"`, `‹›.strip`, `‹›.chomp`, `‹›.lstrip.rstrip`, `(‹› + s)`, `(+"a" << ‹›)`, `[‹›, 1].join(":")`, `‹›.dup.freeze`, `‹›.b`, `format("%s-", ‹›)`,
	`‹›.delete("\n")`, `[‹›].pack("m0")`, `‹›.unpack1("H*")`, `Base64.encode64(‹›)`, `Base64.urlsafe_encode64(‹›, padding: false)`, `CGI.escape(‹›)`,
	`URI.encode_www_form(a: ‹›)`, `ERB::Util.url_encode(‹›)`, `JSON.generate({a: ‹›})`, `‹›.to_json`, `Digest::SHA256.hexdigest(‹›)`,
	`OpenSSL::HMAC.hexdigest("SHA256", ‹›, "a")`, `(OpenSSL::HMAC.new(‹›, "SHA256") << "a").dup.hexdigest.upcase`, `Digest::MD5.new.update(‹›).update("a").base64digest`,
	`‹›.unpack("H*").first`, `‹›.delete("=").tr("+/", "-_")`, `‹›.gsub(/\s+/, "").gsub("+", "-")`, `String(‹›)`, `‹›.dup.force_encoding("UTF-8").encode("UTF-8")`,
	`URI::HTTPS.build(host: "a.test", query: "k=#{CGI.escape(‹›)}").to_s`, `(‹› == "" ? s : [s].pack("H*"))`,
}

func TestSealedFormsGiveWhatPlainOnesDo(t *testing.T) {
	for _, form := range sealedForms {
		a := newAuthor("ab +/=0F\n", false, false)
		var sent []string
		a.memory.Serve = func(r effect.Request) (effect.Response, error) {
			sent = append(sent, string(r.Body))
			return effect.Response{Status: 204}, nil
		}
		a.eval(`%w[base64 cgi erb json digest net/http openssl].each { require _1 }
[ENV["API_TOKEN"], "ab +/=0F\n".dup].each { |s| Net::HTTP.post(URI("https://shop.test/"), ` + strings.Replace(form, "‹›", "s", 1) + `) }; nil`)
		if assert.Len(t, sent, 2, "%s\n%s", form, &a.saw) {
			assert.Equal(t, sent[1], sent[0], form)
		}
	}
}

func TestSealedFormsNeitherOpenNorTell(t *testing.T) {
	r := rand.New(rand.NewPCG(*seed, 0))
	for _, form := range slices.Repeat(sealedForms, 3**calls) {
		script := strings.Replace(pick(r, sealedForms), "‹›", strings.Replace(form, "‹›", "s", 1), 1)
		assert.Empty(t, tellsApart(pick(r, secretPairs), func(secret string) string {
			a := newAuthor(secret, false, false)
			a.eval(`%w[base64 cgi erb json digest openssl uri].each { require _1 }; x = ` + script + `; puts "sealed"; [x.nil?, x.empty?]`)
			require.Equal(t, "sealed\n", a.memory.Stdout(), "%s\n%s", script, &a.saw)
			a.eval(`x`)
			return a.end()
		}), script)
	}
}

// sealedSource returns a script that makes the call with the secret as one operand, or inside it.
func (call trial) sealedSource(at int) string {
	var source strings.Builder
	for i, s := range call.operands {
		operand := strings.ReplaceAll(s.source, "$hole", "("+s.hole+")")
		if i == at && s.hasHole() {
			operand = strings.ReplaceAll(s.source, "$hole", "s")
		} else if i == at {
			operand = "s"
		}
		fmt.Fprintf(&source, "$answer = $o%d = (%s)\n", i, operand)
	}
	return source.String() + "$calls = []\n$result = " + call.expression()
}

func TestNoMethodTellsTwoSecretsApart(t *testing.T) {
	chosen, tried, held := regexp.MustCompile(*only), 0, 0
	for i, target := range targets() {
		if testing.Short() && i%10 != 0 || !chosen.MatchString(target.Native.Name) || len(target.receivers) == 0 {
			continue
		}
		name := fnv.New64()
		_, _ = name.Write([]byte(target.Native.Name))
		r := rand.New(rand.NewPCG(*seed, name.Sum64()))
		setup := fixtures
		if target.library != rt.Core() {
			setup = fmt.Sprintf("require %q\n%s", target.library.Names[0], fixtures)
		}
		for range *calls {
			call := target.drawTrial(r)
			at := r.IntN(len(call.operands) - 1)
			if target.Owner != rt.StringClass && at == 0 && !call.operands[0].hasHole() {
				at = 1 // the receiver stays one that has the method
			}
			source, pair := call.sealedSource(at), pick(r, secretPairs)
			// A script that asked for no opening runs the same whatever the person would say.
			for opens, asked := false, true; asked; opens = true {
				asked = false
				leak := tellsApart(pair, func(secret string) string {
					a := newAuthor(secret, opens, false)
					_, _ = a.in.Run(t.Context(), staged(a.in, setup)) // a failure shows in the turns that follow
					a.eval(source)
					a.eval(`[$result, $calls, $~]`)
					held += min(a.held, 1)
					asked = !opens && strings.Contains(a.saw.String(), "OpensSecret")
					return a.end()
				})
				assert.Empty(t, leak, "%s, opens %v:\n%s", target.Native.Name, opens, source)
			}
			tried++
		}
	}
	t.Logf("%d calls, of which %d opened the secret", tried, held/2)
	if *only == "" {
		require.Greater(t, held/2, tried/10, "too few calls reached the secret")
	}
}

func TestNoGeneratedProgramTellsTwoSecretsApart(t *testing.T) {
	total, held := *programs/5, 0
	for number := range total {
		r := rand.New(rand.NewPCG(*seed, uint64(number)))
		source, pair, opens, journal := generate(r), pick(r, secretPairs), number%2 == 1, number%8 < 2
		leak := tellsApart(pair, func(secret string) string {
			a := newAuthor(secret, opens, journal)
			for _, name := range []string{"private/key", "scratch/a", "outbox/log"} {
				must(0, a.memory.WriteFile(name, ""))
			}
			a.eval(`w, b, l, t, k = "<#{s}>", s, [s, 1], {a: s}, nil` + prelude + "nil")
			if journal {
				a.rehearse(source)
			}
			a.eval(source)
			held += min(a.held, 1)
			a.eval(`[i0, i1, $g, a0.size, h0.size, Dir.children("scratch")]`)
			a.eval(`[s0, s1, a0, a1, h0, o0, x0, x1]`)
			return a.end()
		})
		assert.Empty(t, leak, "program %d, opens %v:\n%s", number, opens, source)
	}
	require.Greater(t, held/2, total/10, "too few programs opened a secret")
}
