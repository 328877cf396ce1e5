package yaml

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// scalarKind is what Psych takes an unquoted scalar for.
type scalarKind uint8

const (
	isString scalarKind = iota
	isNull
	isTrue
	isFalse
	isSymbol
	isInteger
	isFloat
	isNotFinite
	isClock // base 60, as in 1:30
	isDate
	isTime
)

type form struct {
	kind    scalarKind
	pattern *regexp.Regexp
}

// forms lists the scalars that start with a digit, a sign or a point.
var forms = sync.OnceValue(func() []form {
	whole := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }
	return []form{
		{isTime, whole(`(-?\d{4})-(\d\d?)-(\d\d?)(?:[Tt]|\s+)(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?\s*(Z|[-+]\d\d?:?(?:\d\d)?)?`)},
		{isFloat, whole(`[-+]?(\d[\d_,]*\.\d*|\.\d+)([eE][-+]\d+)?`)},
		{isDate, whole(`\d{4}-(1[0-2]|0?\d)-(3[01]|[0-2]?\d)`)},
		{isInteger, whole(`[-+]?(0|[1-9]([_,]?\d)*|0[_,]*[0-7][0-7_,]*|0b[_,]*[01][01_,]*|0x[_,]*[[:xdigit:]][[:xdigit:]_,]*)`)},
		{isClock, whole(`[-+]?\d[\d_]*(:[0-5]?\d){1,2}(\.[\d_]*)?`)},
		{isNotFinite, whole(`(?i)[-+]?\.inf|\.nan`)},
	}
})

func classify(c *call, text string) scalarKind {
	if len(text) <= len("false") {
		switch strings.ToLower(text) {
		case "", "~", "null":
			return isNull
		case "yes", "true", "on":
			return isTrue
		case "no", "false", "off":
			return isFalse
		}
	}
	switch first := text[0]; {
	case first == ':' && len(text) > 1 && !strings.Contains(text, "\n"):
		return isSymbol
	case strings.IndexByte("0123456789+-.", first) < 0:
		return isString
	case first != '0' && strings.Trim(text, "0123456789") == "":
		return isInteger
	}
	for _, f := range forms() {
		c.Step(len(text))
		if f.pattern.MatchString(text) {
			return f.kind
		}
	}
	return isString
}

// number reads digits that a pattern has vouched for.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// dateOf reads a scalar of kind isDate, reporting false if there is no such day.
func dateOf(text string) (time.Time, bool) {
	day, err := time.Parse("2006-1-2", text)
	return day, err == nil
}

func ungrouped(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, ",", ""), "_", "")
}

// plain reads an unquoted scalar.
func (l *loader) plain(text string) value {
	c := l.c
	switch kind := classify(c, text); {
	case kind == isNull:
		return rt.Nil
	case kind == isTrue || kind == isFalse:
		return rt.Bool(kind == isTrue)
	case kind == isSymbol && l.parseSymbols:
		name := text[1:]
		if quote := name[:1]; len(name) > 1 && (quote == `"` || quote == "'") && strings.HasSuffix(name, quote) {
			name = strings.TrimPrefix(name[1:len(name)-1], ":")
		}
		return l.symbol(name)
	case kind == isInteger && (!l.strictInteger || !strings.Contains(text, ",")):
		if n, err := strconv.ParseInt(ungrouped(text), 0, 64); err == nil {
			return rt.Int(n)
		}
		return send(c, rt.Nil, "Integer", c.NewString(ungrouped(text)))
	case kind == isFloat:
		f, _ := strconv.ParseFloat(ungrouped(text), 64) // out of range, it gives the infinity wanted
		return rt.Float(f)
	case kind == isNotFinite && strings.EqualFold(text, ".nan"):
		return rt.Float(math.NaN())
	case kind == isNotFinite:
		f, _ := strconv.ParseFloat(strings.Replace(text, ".", "", 1), 64)
		return rt.Float(f)
	case kind == isClock:
		return clock(c, text)
	case kind == isDate:
		l.checkClass("Date")
		if day, ok := dateOf(text); ok {
			return send(c, constant(c, "Date"), "new", rt.Int(day.Year()), rt.Int(int(day.Month())), rt.Int(day.Day()), rt.Float(math.Inf(-1)))
		}
	case kind == isTime:
		l.checkClass("Time")
		class, result := constant(c, "Time"), c.NewString(text)
		c.Rescue(func() { result = timeOf(c, class, forms()[0].pattern.FindStringSubmatch(text)[1:]) }, rt.ArgumentError)
		return result
	}
	return c.NewString(text)
}

// clock reads hours, minutes and perhaps seconds as a number of seconds.
func clock(c *call, text string) value {
	total, unit, convert := rt.Int(0), 3600, "to_i"
	if strings.Contains(text, ".") {
		convert = "to_f"
	}
	for part := range strings.SplitSeq(text, ":") {
		total = send(c, total, "+", send(c, send(c, c.NewString(part), convert), "*", rt.Int(unit)))
		unit /= 60
	}
	return total
}

// timeOf makes a Time of six fields, a fraction and a zone. With no zone, the
// fields are in UTC and the result is local.
func timeOf(c *call, class value, parts []string) value {
	fields := make(args, 7)
	for i := range 6 {
		fields[i] = rt.Int(number(parts[i]))
	}
	fields[6] = send(c, rt.Nil, "Rational", rt.Int(number((parts[6] + "000000000")[:9])), rt.Int(1000))
	moment, zone := send(c, class, "utc", fields...), parts[7]
	switch zone {
	case "Z":
		return moment
	case "":
		return send(c, moment, "getlocal")
	}
	hours, minutes, _ := strings.Cut(zone[1:], ":")
	if len(hours) > 2 {
		hours, minutes = hours[:2], hours[2:]
	}
	offset := rt.Int(number(zone[:1]+"1") * (3600*number(hours) + 60*number(minutes)))
	return send(c, send(c, moment, "-", offset), "getlocal", offset)
}
