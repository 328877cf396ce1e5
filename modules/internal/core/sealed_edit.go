package core

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/pattern"
	"github.com/adjutant/adjutant/modules/internal/sealed"
)

// These are the edits with which scripts tidy Base64 and hex. The set is fixed: if a script
// could choose what is dropped, empty? would tell it which characters a secret has.

// droppable is all that may be dropped: white space, and Base64's padding.
const droppable = " \t\r\n\f\v="

// droppingPatterns lists what the usual regular expressions match.
var droppingPatterns = map[string]string{
	`/\n/`: "\n", `/\n+/`: "\n", `/[\r\n]/`: "\r\n", `/[\r\n]+/`: "\r\n", `/=/`: "=", `/=+/`: "=", `/\s/`: " \t\r\n\f\v", `/\s+/`: " \t\r\n\f\v",
}

// swaps turn one alphabet of Base64 into the other.
var swaps = [][2]string{{"+/", "-_"}, {"/+", "_-"}, {"+", "-"}, {"/", "_"}}

func defineSealedEdits(str rt.Definer) {
	str.Sealed(editing(func(c *rt.Call, args rt.Args) sealed.Coder {
		if len(args) != 1 {
			return nil
		}
		return dropping(clearText(c, args[0]))
	}), "delete")
	str.Sealed(editing(func(c *rt.Call, args rt.Args) sealed.Coder {
		if are(c, args[1:], "") {
			return dropping(clearText(c, args[0]))
		}
		return swapping(c, args)
	}), "tr")
	str.Sealed(editing(func(c *rt.Call, args rt.Args) sealed.Coder {
		switch one := clearText(c, args[0]); {
		case c.IsA(args[0], pattern.RegexpClass) && are(c, args[1:], ""):
			return dropping(droppingPatterns[c.Inspect(args[0])])
		case len(one) != 1:
			return nil
		case are(c, args[1:], ""):
			return dropping(one)
		}
		return swapping(c, args)
	}), "gsub")
	str.Sealed(changingCase(strings.ToUpper), "upcase")
	str.Sealed(changingCase(strings.ToLower), "downcase")
}

// clearText returns the text of a String that holds no secret, or "".
func clearText(c *rt.Call, v rt.Value) string {
	if c.Kind(v) != rt.KindString || c.Interp().IsSealed(v) {
		return ""
	}
	return c.Str(v)
}

// editing makes the sealed form of a method for the arguments to which choose gives a coder.
func editing(choose func(c *rt.Call, args rt.Args) sealed.Coder) rt.SealedFunc {
	return func(c *rt.Call, self rt.Value, args rt.Args, _ rt.Func) (rt.Value, bool) {
		text, isSealed := c.SealedText(self)
		if !isSealed || len(args) == 0 {
			return rt.Nil, false
		}
		code := choose(c, args)
		if code == nil {
			return rt.Nil, false
		}
		return c.NewText(rt.Text{code(c, text.Merged(c))}, c.EncodingOfSealed(self)), true
	}
}

func dropping(set string) sealed.Coder {
	if set == "" || strings.Trim(set, droppable) != "" {
		return nil
	}
	return sealed.Escaping(func(b byte) string { return strings.Trim(string([]byte{b}), set) })
}

func swapping(c *rt.Call, args rt.Args) sealed.Coder {
	i := slices.IndexFunc(swaps, func(swap [2]string) bool { return are(c, args, swap[:]...) })
	if i < 0 {
		return nil
	}
	from, to := swaps[i][0], swaps[i][1]
	return sealed.Escaping(func(b byte) string {
		if at := strings.IndexByte(from, b); at >= 0 {
			return string(to[at])
		}
		return string([]byte{b})
	})
}

// changingCase covers a string that is not Unicode, as a digest's is not. Only its ASCII letters change.
func changingCase(change func(string) string) rt.SealedFunc {
	code := sealed.Escaping(func(b byte) string {
		if b >= 0x80 {
			return string([]byte{b})
		}
		return change(string(b))
	})
	return func(c *rt.Call, self rt.Value, args rt.Args, _ rt.Func) (rt.Value, bool) {
		text, isSealed := c.SealedText(self)
		if !isSealed || len(args) > 0 || c.EncodingOfSealed(self) != rt.USASCII && c.EncodingOfSealed(self) != rt.Binary {
			return rt.Nil, false
		}
		return c.NewText(rt.Text{code(c, text.Merged(c))}, c.EncodingOfSealed(self)), true
	}
}
