package digest

import "github.com/adjutant/adjutant/internal/runtime/rt"

// BubbleBabble is digest/bubblebabble, which writes a sum as words that can be read aloud.
var BubbleBabble = &rt.Library{Names: []string{"digest/bubblebabble"}, Needs: []*rt.Library{Library}, Define: defineBubbleBabble}

func defineBubbleBabble(b *rt.Builder) {
	b.Class(module).Functions().Def("bubblebabble(bytes) -> String", func(c *call, _ value, args rt.Args) value { return babble(c, args[0]) })
	ofDigest := func(c *call, self value, args rt.Args) value {
		return babble(c, c.Send(self, rt.Intern("digest"), args...))
	}
	b.Class(digestClass).Static().Def("bubblebabble(text, *parameters) -> String", ofDigest)
	b.Class(instance).Def("bubblebabble() -> String", ofDigest)
}

// babble writes five letters for each two bytes. The vowels also carry a running checksum.
func babble(c *call, v value) value {
	const vowels, consonants = "aeiouy", "bcdfghklmnprstvzx"
	bytes, check := c.Str(v), 1
	c.Step(len(bytes) / 8)
	c.Charge(rt.Product(len(bytes)+2, 3))
	out := append(make([]byte, 0, 3*len(bytes)+5), 'x')
	for ; bytes != ""; bytes = bytes[2:] {
		first := int(bytes[0])
		out = append(out, vowels[(first>>6+check)%6], consonants[first>>2&15], vowels[(first&3+check/6)%6])
		if len(bytes) == 1 {
			return c.NewStringBytes(append(out, 'x'), rt.Binary)
		}
		second := int(bytes[1])
		out = append(out, consonants[second>>4], '-', consonants[second&15])
		check = (check*5 + first*7 + second) % 36
	}
	return c.NewStringBytes(append(out, vowels[check%6], 'x', vowels[check/6], 'x'), rt.Binary)
}
