package main

// inexactStart matches a call to a number that is neither a small Integer nor a Float.
const inexactStart = `^(\d+r|\(-?\d+/\d+r\)|\(-?\d+\*\*|Rational|Amount)`

// slips lists the calls on which CRuby 4.0.6 contradicts its own manual or its
// behaviour elsewhere. Each is the methods, and patterns for the call, our outcome
// and CRuby's.
var slips = []func(difference) bool{
	// A chain forgets its size, and inherits methods that refuse it.
	matching("", `^\(\[1\]\.each \+`, `^Enumerator\((\d|Infinity)`, `^Enumerator\((nil|!TypeError «wrong argument type enumerator)`),
	matching("", `^\(\[1\]\.each \+`, "", `^!TypeError «wrong argument type chain`),
	// A MatchData has begin and end, so it is taken for a range.
	matching("", `\(.*\.match\(/`, `^!TypeError «.*MatchData`, `^!ArgumentError «wrong number of arguments \(given 0, expected 1\)`),
	// A block that the method has no use for reaches one that it calls.
	matching("Data#with", `&(proc|->)`, "", `^[^\t]*\t\[:a|^!ArgumentError «wrong number`),
	matching("String#encode String#encode!", `invalid: :replace.*&(proc|->)`, "", `^[^\t]*\t\["\\x|^!ArgumentError «wrong number`),
	// Summing from a Float yields the first element twice, and a range's sum from anything but an Integer is a Float.
	matching("Array#sum", `\.sum\((\(?-?Float|-?\d+\.\d).*&(proc|->)`, "", ""),
	matching("Enumerable#sum", `^(\(|Span).*\.sum\([^&]+$`, "", `^(-?\d+\.\d|!\w+ «(can't convert .* into Float|invalid value for Float))`),
	// A nil pattern is taken for a missing block, and a nil length has no size.
	matching("Array#permutation", `\(nil\)$`, `^Enumerator\(\d`, `^Enumerator\(!TypeError`),
	matching("Enumerable#slice_before Enumerator::Lazy#slice_before", `\(nil\)$`, "", `undefined method 'call' for nil`),
	// Without a limit, exact steps turn into Floats; with NaN in play, they never end.
	matching("Numeric#step", inexactStart, `^Enumerator::ArithmeticSequence\(Infinity\)`, `^Enumerator::ArithmeticSequence\(Infinity\)\[[^,]*, -?\d+\.\d`),
	matching("Numeric#step", inexactStart+`.*\.step\((nil|&|\*\*\{by: 2\})`, `^[^\t]*\t\[([(#]|-?\d+\])`, `^[^\t]*\t\[-?\d+\.\d`),
	// A Complex or a script's own Numeric is accepted as a step or a limit, and fails later.
	matching("Numeric#step Range#step Range#%", `\.(step|%)\(.*(Complex\(|Amount)`, `^Enumerator::ArithmeticSequence`, `^Enumerator::ArithmeticSequence\(.*!`),
	// A hash to start from is taken for keywords.
	matching("Enumerator.produce", `produce\((\{|Table|Hash)`, "", `^!ArgumentError «unknown keyword`),
	// Dividing a Rational part by -0.0 loses the sign.
	matching("Complex#/ Complex#quo", `r[,)].*\(-0\.0`, `Infinity`, `Infinity`),
	matching("Numeric#step Range#step Range#%", `NAN|INFINITY`, `FloatDomainError «NaN»\)\[\]`, `FloatDomainError «NaN»\)\[.`),
	// A big number's div by a Float rounds towards zero, and an infinity cannot be rounded to 15 places or more.
	matching("Integer#div Numeric#div", `^\(-?\d+\*\*.*\.div\(.*\d\.\d`, `^-\d`, `^(0|-\d)`),
	matching("", `^\(?-?Float::(INFINITY|NAN)\)?\.(floor|ceil|truncate|round)\(1[5-7]`, `^(-?Infinity|NaN)`, `^!FloatDomainError`),
	// An exponent without digits is accepted before a slash or a space, as is an underscore before it.
	matching("Kernel.Rational String#to_r", `\de(/| |\\n)|_[eE/]`, "", ""),
	matching("Kernel.Complex String#to_c", `\de[-+]i`, "", ""),
	// A time read as UTC keeps a second or a day that does not exist, and 00 passes for a year if it has a sign.
	matching("Time.new", `:60|-02-29`, `^Time .*(:00:00|-03-0[12]).* UTC`, `^Time .*(:59:60|-02-29|-02-30).* UTC`),
	matching("Time.new", `\("[-+]00`, `year must be 4 or more`, ""),
	// The position of a match ignores \K, and split with a limit leaves its last match in $~.
	matching("", `\\K.*\.(=~|r?index|byter?index)\(|\.(=~|r?index|byter?index)\(.*\\K`, `^\d`, `^\d`),
	matching("String#split", `\.split\((/|Pattern).*, `, `\tnil\t$`, `\t\[[^\t]*\]\t$`),
	// Searching backwards misses a pattern that starts with ^.* across lines.
	matching("String#rindex String#byterindex String#rpartition", `\(/\^\.\*.*/m`, "", ""),
	// A character that is cut short counts as one in some methods, and as none in others.
	matching("String#gsub String#gsub! String#scan", `^"\\xE3\\x81"\.\w+!?\(""`, "", ""),
	matching("String#chop String#chop! String#grapheme_clusters String#each_grapheme_cluster String#byteindex String#byterindex String#chomp String#chomp! String#bytesplice", `"\\xE3\\x81"`, "", ""),
	matching("String#delete_prefix String#delete_prefix! String#delete_suffix String#delete_suffix!", `\("(\\xE3|a\\xFF)`, `^!Encoding::Comp`, `^[^!]`),
	// With a negated selector, tr writes a wide character as one byte, and tr_s passes over them.
	matching("String#tr String#tr! String#tr_s String#tr_s!", `\("\^.*", "[^"]*[^\x00-\x7F]`, "^[^!]", "^[^!]"),
	matching("String#tr_s String#tr_s!", `^"[^"]*[^\x00-\x7F].*\("\^`, "^[^!]", "^[^!]"),
	// tr_s takes on the encoding of its replacement though nothing is replaced.
	matching("String#tr_s String#tr_s!", `"\.b\b|US-ASCII`, `^(nil|"[^\t]*")`, `^(self|"[^\t]*")`),
	// An encoding's name goes unchecked when it is empty or given twice.
	matching("String#encode String#encode! String#force_encoding", "", `^!\S+ «(unknown encoding name - »|code converter not found)`, `^(self|".*"@(ASCII-8BIT)?\t)`),
	// The bits of a number are picked with a mask as wide as was asked for.
	matching("Integer#[]", `\[\]\(.*(\d\*\*|1\.0e20)`, `^-?\d`, `^(limit|!RangeError «(shift width|bignum too big))`),
	// Between two wide encodings, an option makes encode disregard the source's.
	matching("String#encode String#encode!", `\("UTF-(16|32)..", "UTF-(16|32)..", \*\*`, "", ""),
	// exception: false lets some errors through, overlooks a null byte, and refuses a Numeric of the script's own.
	matching("Kernel.Complex", `, (".*"|Amount.*|Complex.*), \*\*\{exception: false`, `^(nil|\(.*Amount)`, `^(nil|!TypeError «not a real)`),
	matching("Kernel.Complex", `/0.*exception: false`, "^nil", "^!ZeroDivisionError"),
	matching("Kernel.Integer", `\\0".*exception: false`, "^nil", `^-?\d`),
	matching("Kernel.Integer", `\(AsStr.*exception: false`, "^nil", "^!(TypeError|ArgumentError «invalid radix)"),
	// false passes for no fraction of a second, and a subclass of String is frozen by being a regexp's source.
	matching("Time.at", `\.at\([^,]*, false`, "^!", "^Time"),
	matching("Regexp.new", `\(Text`, `, Text"`, `, frozen Text"`),
	// A pattern that starts with \b.* across lines is tried only at the start.
	matching("", `/\\b\.\*[^/]*/m`, "", `^(nil|false|\[\])`),
	// With nothing to change, the result is the operand or one of its class.
	matching("String#sub String#sub! String#gsub String#gsub!", `\(("[^"]*"\.freeze|Text)`, `\["`, `\[(frozen |Text)"`),
	matching("Regexp.escape", `\(Text`, `^"`, `^Text"`),
	matching("String#capitalize", `^""`, `^""`, "^self"),
}
