package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// none stands for no keywords or no block.
const none = -1

// skipped lists the methods whose result depends on the process, the clock or chance.
var skipped = strings.Fields(`hash sample shuffle shuffle! crypt source_location binding ruby2_keywords
	Proc#inspect Proc#to_s Enumerator#inspect Enumerator::Lazy#inspect`)

// functions lists the pure methods of classes and modules themselves, besides Math's.
var functions = strings.Fields(`Kernel.Integer Kernel.Float Kernel.Rational Kernel.Complex Kernel.String Kernel.Array
	Kernel.Hash Kernel.format Integer.sqrt Integer.try_convert String.new String.try_convert Array.new Array.[]
	Array.try_convert Hash.new Hash.[] Hash.try_convert Set.new Set.[] Range.new Regexp.new Regexp.escape Regexp.union
	Regexp.try_convert Complex.rect Complex.polar Time.at Time.utc Time.new Enumerator.product Enumerator.produce`)

// keywordsOf lists keywords worth trying, by the names of the methods that take them.
var keywordsOf = [][2]string{
	{"round", "{half: :even}|{half: :down}|{half: nil}|{half: :bad}"},
	{"lines each_line", "{chomp: true}"},
	{"step", "{by: 2}|{by: -1, to: -3}|{to: 3}"},
	{"Integer Float Rational Complex", "{exception: false}"},
	{"encode encode!", `{invalid: :replace, undef: :replace}|{undef: :replace, replace: "*"}|{xml: :attr}|{crlf_newline: true}`},
	{"unpack unpack1", "{offset: 1}"},
	{"with", "{a: 3}|{c: 3}"},
	{"named_captures", "{symbolize_names: true}"},
	{"at", `{in: "+01:00"}`},
}

// shapesOf lists the arguments that chance would seldom find, for the methods that
// read a small language. These methods are called more often than the rest.
var shapesOf = map[string]string{
	"Kernel.format":         "Format Integer|Format Float|Format Rational|Format String|Format Small Float|Format Hash",
	"Kernel.Integer":        "Numeral|Numeral Small",
	"Kernel.Float":          "Numeral",
	"Kernel.Rational":       "Numeral|Numeral Numeral",
	"Kernel.Complex":        "Numeral",
	"Array#pack":            "Template",
	"String#unpack":         "Template",
	"String#encode":         "Encoding|Encoding Encoding",
	"String#force_encoding": "Encoding",
	"String#tr":             "Selector Selector",
	"String#delete":         "Selector|Selector Selector",
	"String#scan":           "Regexp",
	"String#split":          "Regexp|String Small",
	"Regexp.new":            "Source|Source Small",
	"Time#strftime":         "Strftime",
	"Time#getlocal":         "Zone",
	"Time.new":              "Stamp|Small Small Small Small Small Rational Zone",
	"Time.utc":              "Small Small Small Small Small Float",
}

const hintedWeight = 10

// method is one that calls are made to, with the receivers that have it.
type method struct {
	owner, name string // the owner ends in # or .
	kind        string
	keywords    []int
	// accepted lists the shapes that CRuby has answered without an error. Most
	// calls reuse one, or nearly all would only test the check of their arguments.
	accepted []shape
}

// shape is the kinds of a call's arguments, and whether it has a block.
type shape struct {
	kinds string
	block bool
}

// call refers to values by their place in the generator's sources.
type call struct {
	method                    *method
	shape                     shape
	receiver, keywords, block int
	arguments                 []int
}

func (c call) places() []int { return append([]int{c.receiver, c.keywords, c.block}, c.arguments...) }

type generator struct {
	random  *rand.Rand
	sources []string
	recipes map[int]string // for the places whose source changes each round
	ofKind  map[string][]int
	kinds   []string // those that may be arguments
	methods []*method
}

// newGenerator makes calls to the methods in list, one a line, that have only in their name.
func newGenerator(seed uint64, list, only string) *generator {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0)), ofKind: map[string][]int{}, recipes: map[int]string{}}
	receivers := g.readValues()
	names := slices.Clone(functions)
	for line := range strings.Lines(list) {
		if strings.HasPrefix(line, "Math.") || strings.Index(line, "#") > 0 {
			names = append(names, strings.TrimSpace(line))
		}
	}
	keywords := map[string][]int{}
	for _, row := range keywordsOf {
		for source := range strings.SplitSeq(row[1], "|") {
			place := g.add("Keywords", source)
			for name := range strings.FieldsSeq(row[0]) {
				keywords[name] = append(keywords[name], place)
			}
		}
	}
	for _, full := range names {
		cut := strings.IndexAny(full, "#.")
		class, name := full[:cut], full[cut+1:]
		if slices.Contains(skipped, name) || slices.Contains(skipped, full) || !strings.Contains(full, only) {
			continue
		}
		kinds := receivers[class]
		if full[cut] == '.' {
			kinds = []string{class + "."}
			g.add(kinds[0], class)
		}
		for _, kind := range kinds {
			m, weight := &method{owner: full[:cut+1], name: name, kind: kind, keywords: keywords[name]}, 1
			if hints, ok := shapesOf[full]; ok {
				weight = hintedWeight
				for kinds := range strings.SplitSeq(hints, "|") {
					m.accepted = append(m.accepted, shape{kinds: kinds})
				}
			}
			g.methods = append(g.methods, slices.Repeat([]*method{m}, weight)...)
		}
	}
	return g
}

func pick[T any](g *generator, from []T) T { return from[g.random.IntN(len(from))] }

func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }

func (g *generator) anyKind(m *method) string {
	likely := []string{"Small", "Small", "Integer", "Float", "String", "String", "Symbol", "Array", "Range", "Regexp", "Duck", "Nil"}
	switch {
	case g.chance(25) && slices.Contains(g.kinds, m.kind):
		return m.kind
	case g.chance(75):
		return pick(g, likely)
	}
	return pick(g, g.kinds)
}

func (g *generator) shapeFor(m *method) shape {
	if len(m.accepted) == 0 || g.chance(20) {
		kinds := make([]string, pick(g, []int{0, 0, 1, 1, 1, 1, 2, 2, 3}))
		for i := range kinds {
			kinds[i] = g.anyKind(m)
		}
		return shape{strings.Join(kinds, " "), g.chance(35)}
	}
	s := pick(g, m.accepted)
	if kinds := strings.Fields(s.kinds); len(kinds) > 0 && g.chance(25) {
		kinds[g.random.IntN(len(kinds))] = g.anyKind(m)
		s.kinds = strings.Join(kinds, " ")
	}
	return s
}

func (g *generator) next() call {
	m := pick(g, g.methods)
	if m.owner == "Enumerable#" || m.owner == "Comparable#" { // listed once for each kind, so too likely
		m = pick(g, g.methods)
	}
	c := call{method: m, shape: g.shapeFor(m), receiver: pick(g, g.ofKind[m.kind]), keywords: none, block: none}
	for kind := range strings.FieldsSeq(c.shape.kinds) {
		c.arguments = append(c.arguments, pick(g, g.ofKind[kind]))
	}
	if m.owner+m.name == "Time.new" && len(c.arguments) == 0 { // that reads the clock
		return g.next()
	}
	if c.shape.block {
		c.block = pick(g, g.ofKind["Block"])
	}
	if len(m.keywords) > 0 && g.chance(40) {
		c.keywords = pick(g, m.keywords)
	}
	return c
}

// accept notes that CRuby answered c without an error.
func (c call) accept() {
	if m := c.method; !slices.Contains(m.accepted, c.shape) {
		m.accepted = append(m.accepted, c.shape)
	}
}

// source is c as Ruby.
func (g *generator) source(c call) string {
	var parts []string
	for _, place := range c.arguments {
		parts = append(parts, g.sources[place])
	}
	if c.keywords != none {
		parts = append(parts, "**"+g.sources[c.keywords])
	}
	if c.block != none {
		parts = append(parts, "&"+g.sources[c.block])
	}
	return fmt.Sprintf("%s.%s(%s)", g.sources[c.receiver], c.method.name, strings.Join(parts, ", "))
}
