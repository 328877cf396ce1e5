// Package didyoumean is Ruby's did_you_mean: the spell checker, and the corrections that it finds for an error.
package didyoumean

import (
	_ "embed"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed spelling.rb
var spelling string

//go:embed corrections.rb
var corrections string

// Define declares the module and the errors' methods, which CRuby has without require.
func Define(b *rt.Builder) {
	b.Class(rt.ObjectClass).Autoload("DidYouMean", "did_you_mean")
	for _, class := range []*rt.Class{rt.NameError, rt.KeyError, rt.NoMatchingPatternKeyError} {
		d := b.Class(class)
		d.Def("corrections() -> Array", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return correctionsOf(c, self) })
		d.Def("original_message() -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return c.ToS(self).Value() }).Uses(rt.Conversion)
		d.Def("detailed_message(highlight: true, did_you_mean: true, **options) -> String", detailedMessage).Uses(rt.Conversion | rt.Raising)
	}
}

func correctionsOf(c *rt.Call, exception rt.Value) rt.Value {
	c.Load(Library)
	return c.Send(c.Const(rt.ObjectClass, rt.Intern("DidYouMean")), rt.Intern("corrections_for"), exception)
}

func detailedMessage(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
	suggests, highlight := c.Flag("did_you_mean", true), c.Flag("highlight", true)
	out, options := c.NewBuffer(0), c.NewHash(1)
	options.Set(c, rt.Intern("highlight").Value(), rt.True) // as in CRuby, unlike for other errors
	if given, ok := c.Keyword("highlight"); ok {
		options.Set(c, rt.Intern("highlight").Value(), given)
	}
	out.Append(c, c.Str(c.Super(self, rt.Invocation{Args: rt.Args{options.Value()}, Keywords: true})))
	if !suggests {
		return out.Value()
	}
	words, lead := c.Array(correctionsOf(c, self)), "Did you mean?  "
	for i := range words.Len() {
		line := lead + c.ToS(words.At(i)).Text()
		if highlight {
			line = "\x1b[1m" + line + "\x1b[m"
		}
		out.Append(c, "\n"+line)
		lead = strings.Repeat(" ", len(lead))
	}
	return out.Value()
}

// Library is did_you_mean.
var Library = &rt.Library{
	Names:  []string{"did_you_mean", "did_you_mean/levenshtein", "did_you_mean/jaro_winkler", "did_you_mean/spell_checker"},
	Source: spelling + corrections, Summary: new(rt.Summary),
}
