package adjutant

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

const guideOpening = `# Writing Ruby here

Write ordinary Ruby 4.0. Print what you want to see. Variables, methods and
classes last from one script to the next.
Overlap slow calls: require "parallel"; Parallel.map(ids) { |id| lookup(id) }

Left out: sockets, C extensions, and gems that are not on the load path.
Text given to eval or ERB can use files, the network and tools only if it is a
literal in the script. Other text must call a method of yours that does.
Zlib's compressed bytes and sizes are not zlib's.
`

const guideClosing = `
## The policy

Every call that touches a file, the network, a program or a tool is judged, by
what it does and by where its data came from. A refused call raises
GrantDeniedError or RiskFlowRejectedError. Rewording it will not help: tell the
user what was refused.
`

const guideSecrets = `
Secrets, such as .env files, private keys and variables named like *_TOKEN, are sealed:
you can use one but not see it. Interpolation, +, strip, Base64, URL and JSON encoding,
digests and HMAC keep it sealed, and nil? and empty? work. Anything else needs approval,
and then hides the script's result. require "dotenv/load" puts the keys of .env in ENV.
`

// Guide gives a short Markdown page for a model's prompt: what it may call in
// this interpreter, and what differs from Ruby.
func (in *Interpreter) Guide() (string, error) {
	if err := in.acquire(); err != nil {
		return "", err
	}
	defer in.release()
	var page strings.Builder
	page.WriteString(guideOpening)

	var standard []string
	var hosts []*rt.Library
	for _, library := range in.registry.All() {
		if in.registry.IsStandard(library) {
			standard = append(standard, library.Names[0])
		} else {
			hosts = append(hosts, library)
		}
	}
	slices.Sort(standard)
	fmt.Fprintf(&page, "\nThese can be required: %s.\n", strings.Join(standard, ", "))
	if folders := in.registry.LoadPath; len(folders) > 0 {
		fmt.Fprintf(&page, "So can the Ruby in %s.\n", strings.Trim(fmt.Sprintf("%q", folders), "[]"))
	}
	if !in.rt.Gate.Policy().AllowsEval() {
		page.WriteString("The policy forbids eval and ERB templates.\n")
	}
	for _, library := range hosts {
		describeModule(&page, library, slices.Contains(in.rt.Loaded(), library))
	}

	page.WriteString("\n## Grants and limits\n\n")
	grants := in.rt.Gate.Policy().Grants()
	for _, grant := range []struct {
		what  string
		names []string
	}{
		{"Read", grants.Read}, {"Write", grants.Write}, {"Delete in", grants.Delete},
		{"Reach over HTTP", grants.Net}, {"See in ENV", grants.Env}, {"Run", grants.Run},
	} {
		names := "nothing"
		if len(grant.names) > 0 {
			names = strings.Trim(fmt.Sprintf("%q", grant.names), "[]")
		}
		fmt.Fprintf(&page, "- %s: %s\n", grant.what, names)
	}
	fmt.Fprintf(&page, "- One script may take %s, hold %s, print %s and make %d risky calls.\n",
		in.limits.Timeout, rt.Size(in.limits.MaxMemory), rt.Size(in.limits.MaxOutput), in.limits.MaxCalls)
	page.WriteString(guideClosing)
	describeSecrets(&page, in.rt.Gate.Policy(), in.rt.Effects.Process().Dir)
	return page.String(), nil
}

func describeSecrets(page *strings.Builder, policy *ifc.Policy, dir string) {
	bindings := policy.Grants().Secrets
	sensitivity, _ := policy.Sensitivity(ifc.Subject{Kind: ifc.File, Name: dir + "/.env"}) // a tie counts as High
	switch {
	case sensitivity != ifc.High && len(bindings) == 0:
		return
	case policy.Tracking() == ifc.TrackData:
		page.WriteString("Pass a secret, such as a key in .env, straight to where it is needed. Do not print it.\n")
	default:
		page.WriteString(guideSecrets)
	}
	for _, binding := range bindings {
		name, host, _ := strings.Cut(binding, "=")
		fmt.Fprintf(page, "- ENV[%q] may be sent to %s.\n", name, host)
	}
	if len(bindings) == 0 {
		page.WriteString("No secret is bound to a host. The user can bind one with --allow-secret NAME=HOST.\n")
	}
}

func describeModule(page *strings.Builder, library *rt.Library, loaded bool) {
	fmt.Fprintf(page, "\n## %s\n\n", library.Names[0])
	opening := library.Doc
	if !loaded {
		opening += fmt.Sprintf(" Start with `require %q`.", library.Names[0])
	}
	if opening != "" {
		page.WriteString(strings.TrimSpace(opening) + "\n\n")
	}
	for _, native := range library.Natives() {
		line := fmt.Sprintf("- `%s(%s)` %s", native.Name, native.Parameters, strings.Join(strings.Fields(native.Doc), " "))
		if p := native.Profile; p != nil {
			line += fmt.Sprintf(" %v", p.Tags)
		}
		page.WriteString(strings.TrimSpace(line) + "\n")
	}
}
