package rt

// GivenSubjects gives the text of the running risky native's arguments at a
// position, at every position from it, or under a keyword, as the script passed
// them. It reads no label: only the gate's backstop may use it. An argument that
// is not text is given as the empty string, and nil is left out.
func (in *Interp) GivenSubjects(position int, rest bool, keyword string) (texts []string) {
	c := in.Call
	for c != nil && (c.method == nil || c.method.Native == nil || c.method.Native.Profile == nil) {
		c = c.parent
	}
	if c == nil {
		return nil
	}
	given := c.riskyArgs[min(position, len(c.riskyArgs)):]
	if !rest {
		given = given[:min(1, len(given))]
	}
	if keyword != "" {
		given = nil
		if c.hasKeywords {
			for key, v := range c.keywords.All {
				if key.RawKind() == KindSymbol && key.RawSymbol().name == keyword {
					given = append(given, v)
				}
			}
		}
	}
	for _, v := range given {
		switch v.RawKind() {
		case KindNil:
		case KindString:
			texts = append(texts, v.RawString().Text())
		case KindSymbol:
			texts = append(texts, v.RawSymbol().name)
		default:
			texts = append(texts, "")
		}
	}
	return texts
}
