package csv

import (
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// options is the keywords of CSV.new.
type options struct {
	// rowSep is empty until it is found in the input, and quote when nothing is quoted.
	colSep, rowSep, quote string
	// strip lists the characters to drop around a field.
	strip string
	// maxFieldSize is in characters, and negative for no limit.
	maxFieldSize int

	returnHeaders, writeHeaders, skipBlanks           bool
	liberal, backslashQuote, doubledQuote, quoteEmpty bool
	replacesEmpty, writeReplacesEmpty, noRowSep       bool

	headers, skipLines, forceQuotes                      value
	converters, headerConverters, writeConverters        value
	nilValue, emptyValue, writeNilValue, writeEmptyValue value
	// textEncoding is that of a string which is parsed or generated.
	textEncoding     value
	keepsUnconverted bool
}

var defaultOptions = options{colSep: ",", quote: `"`, maxFieldSize: -1, quoteEmpty: true}

func keywordOptions(c *call) options { return defaultOptions.with(c, nil) }

// with is o changed by the call's keywords. Those that are not CSV's go to
// others, or without that are refused.
func (o options) with(c *call, others *rt.Hash) options {
	if c.Keywords() == nil {
		return o
	}
	var unknown []string
	for key, v := range c.Keywords().All {
		name := c.ToS(key).Text()
		switch {
		case o.set(c, name, v):
		case others != nil:
			others.Set(c, key, v)
		case name == "encoding":
			o.textEncoding = v
		case !strings.HasSuffix(name, "encoding"):
			unknown = append(unknown, c.Inspect(key))
		}
	}
	c.RaiseKeywords("unknown", unknown)
	if o.strip != "" && (strings.IndexByte(o.strip, o.colSep[0]) >= 0 || strings.IndexByte(o.strip, o.colSep[len(o.colSep)-1]) >= 0) {
		strip, _ := c.Keyword("strip")
		c.Raise(rt.ArgumentError, "The provided strip (%s) and col_sep (%s) options are incompatible.",
			c.ToS(strip).Text(), strings.ReplaceAll(o.colSep, "\t", `\t`))
	}
	return o
}

func (o *options) set(c *call, name string, v value) bool {
	switch name {
	case "col_sep":
		if o.colSep = c.ToS(v).Text(); o.colSep == "" {
			c.Raise(rt.ArgumentError, ":col_sep must be 1 or more characters: %s", c.Inspect(v))
		}
	case "row_sep":
		if !c.Identical(v, rt.Intern("auto").Value()) {
			o.rowSep = c.ToS(v).Text()
			o.noRowSep = o.rowSep == ""
		}
	case "quote_char":
		if o.quote = c.ToS(v).Text(); !c.IsNil(v) && utf8.RuneCountInString(o.quote) != 1 {
			c.Raise(rt.ArgumentError, ":quote_char has to be nil or a single character String")
		}
	case "strip":
		if c.Kind(v) == rt.KindString {
			if o.strip = c.Str(v); utf8.RuneCountInString(o.strip) != 1 {
				c.Raise(rt.ArgumentError, ":strip must be one character: %s", c.Inspect(v))
			}
		} else if c.Truthy(v) {
			o.strip = " \t\f\v"
		}
	case "max_field_size", "field_size_limit":
		if c.Truthy(v) {
			o.maxFieldSize = c.Int(v)
			if name == "field_size_limit" {
				o.maxFieldSize--
			}
		}
	case "liberal_parsing":
		o.liberal = c.Truthy(v)
		if c.Kind(v) == rt.KindHash {
			o.backslashQuote = c.Truthy(c.Send(v, symIndex, rt.Intern("backslash_quote").Value()))
			o.doubledQuote = c.Truthy(c.Send(v, symIndex, rt.Intern("double_quote_outside_quote").Value()))
		}
	case "unconverted_fields":
		o.keepsUnconverted = c.Truthy(v)
	case "return_headers":
		o.returnHeaders = c.Truthy(v)
	case "write_headers":
		o.writeHeaders = c.Truthy(v)
	case "skip_blanks":
		o.skipBlanks = c.Truthy(v)
	case "quote_empty":
		o.quoteEmpty = c.Truthy(v)
	case "headers":
		o.headers = v
	case "skip_lines":
		o.skipLines = v
	case "force_quotes":
		o.forceQuotes = v
	case "converters":
		o.converters = v
	case "header_converters":
		o.headerConverters = v
	case "write_converters":
		o.writeConverters = v
	case "nil_value":
		o.nilValue = v
	case "empty_value":
		o.emptyValue, o.replacesEmpty = v, true
	case "write_nil_value":
		o.writeNilValue = v
	case "write_empty_value":
		o.writeEmptyValue, o.writeReplacesEmpty = v, true
	default:
		return false
	}
	return true
}

// lineEnd is what ends a row that is written.
func (o *options) lineEnd() string {
	if o.rowSep == "" && !o.noRowSep {
		return "\n"
	}
	return o.rowSep
}
