package main

// inexactStart matches a call to a number that is neither a small Integer nor a Float.
const inexactStart = `^(\d+r|\(-?\d+/\d+r\)|\(-?\d+\*\*|Rational|Amount)`

// slips lists the calls on which CRuby 4.0.6 contradicts its own manual or its
// behaviour elsewhere. Each has the methods, patterns for the call and for CRuby's
// outcome, and the right outcome. Ours is excused only if it is that one.
var slips = []slip{
	// A chain forgets its size, and inherits methods that refuse it.
	newSlip("", `^\(\[1\]\.each \+`, `^Enumerator\((nil|!TypeError «wrong argument type enumerator)`, sameAs(`$name == "each_entry" ? to_enum($name, *a) { size } : unchained.send($name, *a, **k, &b)`)),
	newSlip("", `^\(\[1\]\.each \+`, `^!TypeError «wrong argument type chain`, sameAs(`unchained.send($name, *a, **k, &b)`)),
	newSlip("Enumerable#reverse_each", `^\(\[1\]\.each \+`, `^Enumerator\(nil\)!ArgumentError`, theirsWith(`^Enumerator\(nil\)`, "Enumerator(3)")),
	// A MatchData has begin and end, so it is taken for a range.
	newSlip("", `\(.*\.match\(/`, `^!ArgumentError «wrong number of arguments \(given 0, expected 1\)`, like(`^!TypeError «.*MatchData`)),
	// A block that the method has no use for reaches one that it calls.
	newSlip("Data#with", `&(proc|->)`, `^[^\t]*\t\[:a|^!ArgumentError «wrong number`, sameAs(`with(*a, **k)`)),
	newSlip("String#encode String#encode!", `invalid: :replace.*&(proc|->)`, `^[^\t]*\t\["\\x|^!ArgumentError «wrong number`, sameAs(`send($name, *a, **k)`)),
	// Summing from a Float yields the first element twice, and a range's sum from anything but an Integer is a Float.
	newSlip("Array#sum", `\.sum\((\(?-?Float|-?\d+\.\d).*&(proc|->)`, "", sameAs(`map(&b).sum(*a)`)),
	newSlip("Enumerable#sum", `^(\(|Span).*\.sum\([^&]+$`, `^(-?\d+\.\d|!\w+ «(can't convert .* into Float|invalid value for Float))`, sameAs(`to_a.sum(*a)`)),
	// A nil pattern is taken for a missing block, and a nil length has no size.
	newSlip("Array#permutation", `\(nil\)$`, `^Enumerator\(!TypeError`, sameAs(`permutation`)),
	newSlip("Enumerable#slice_before Enumerator::Lazy#slice_before", `\(nil\)$`, `undefined method 'call' for nil`, sameAs(`slice_before { nil === it }`)),
	// Without a limit, exact steps turn into Floats; with NaN in play, they never end.
	newSlip("Numeric#step", inexactStart, `^Enumerator::ArithmeticSequence\(Infinity\)\[[^,]*, -?\d+\.\d`, like(`^Enumerator::ArithmeticSequence\(Infinity\)\[[^.\t]*\]\t`)),
	newSlip("Numeric#step", inexactStart+`.*\.step\((nil|&|\*\*\{by: 2\})`, `^[^\t]*\t\[-?\d+\.\d`, like(`^[^\t]*\t\[([(#]|-?\d+\])`)),
	// A Complex or a script's own Numeric is accepted as a step or a limit, and fails later.
	newSlip("Numeric#step Range#step Range#%", `\.(step|%)\(.*(Complex\(|Amount)`, `^Enumerator::ArithmeticSequence\(.*!`, like(`^Enumerator::ArithmeticSequence`)),
	// A hash to start from is taken for keywords.
	newSlip("Enumerator.produce", `produce\((\{|Table|Hash)`, `^!ArgumentError «unknown keyword`, sameAs(`produce([a[0]], **k, &(b && proc { |(v)| [b.call(v)] })).then { |e| Enumerator.new(e.size) { |y| e.each { |(v)| y << v } } }`)),
	// Dividing a Rational part by -0.0 loses the sign.
	newSlip("Complex#/ Complex#quo", `r[,)].*\(-0\.0`, `Infinity`, sameAs(`Complex(real.to_f, imaginary.to_f).send($name, *a)`)),
	newSlip("Numeric#step Range#step Range#%", `NAN|INFINITY`, `FloatDomainError «NaN»\)\[.`, like(`FloatDomainError «NaN»\)\[\]`)),
	// A big number's div by a Float rounds towards zero, and an infinity cannot be rounded to 15 places or more.
	newSlip("Integer#div Numeric#div", `^\(-?\d+\*\*.*\.div\(.*\d\.\d`, `^(0|-\d)`, sameAs(`(self / a[0]).floor`)),
	newSlip("", `^\(?-?Float::(INFINITY|NAN)\)?\.(floor|ceil|truncate|round)\(1[5-7]`, `^!FloatDomainError`, like(`^(-?Infinity|NaN)`)),
	// An exponent without digits is accepted before a slash or a space, as is an underscore before it.
	newSlip("Kernel.Rational String#to_r", `\de(/| |\\n)|_[eE/]`, "", sameAs(`misspelt(a, k, /(?<=\d)e(?=[\/\s])|_(?=[eE\/])/)`)),
	newSlip("Kernel.Complex String#to_c", `\de[-+]i`, "", sameAs(`misspelt(a, k, /(?<=\d)e(?=[-+]i)/)`)),
	// A time read as UTC keeps a second or a day that does not exist, and 00 passes for a year if it has a sign.
	newSlip("Time.new", `:60|-02-29`, `^Time .*(:59:60|-02-29|-02-30).* UTC`, like(`^Time .*(:00:00|-03-0[12]).* UTC`)),
	newSlip("Time.new", `\("[-+]00`, "", like(`year must be 4 or more`)),
	// The position of a match ignores \K, and split with a limit leaves its last match in $~.
	newSlip("", `\\K.*\.(=~|r?index|byter?index)\(|\.(=~|r?index|byter?index)\(.*\\K`, `^\d`, sameAs(`send($name, *a) && ($name.start_with?("byte") ? $~.bytebegin(0) : $~.begin(0))`)),
	newSlip("String#split", `\.split\((/|Pattern).*, `, `\t\[[^\t]*\]\t$`, theirsWith(`\t\[[^\t]*\]\t$`, "\tnil\t")),
	// Searching backwards misses a pattern that starts with ^.* across lines.
	newSlip("String#rindex String#byterindex String#rpartition", `\(/\^\.\*.*/m`, "", sameAs(`unoptimized(self).send($name, *a.map { unoptimized(it) }, **k, &b)`)),
	// A character that is cut short counts as one in some methods, and as none in others.
	newSlip("String#gsub String#gsub! String#scan", `^"\\xE3\\x81"\.\w+!?\(""`, "", sameAs(`bytewise(self, a) { |text, given| text.send($name, *given, **k, &b) }`)),
	newSlip("String#chop String#chop! String#grapheme_clusters String#each_grapheme_cluster String#byteindex String#byterindex String#chomp String#chomp! String#bytesplice", `"\\xE3\\x81"`, "", sameAs(`bytewise(self, a) { |text, given| text.send($name, *given, **k, &b) }`)),
	newSlip("String#delete_prefix String#delete_prefix! String#delete_suffix String#delete_suffix!", `\("(\\xE3|a\\xFF)`, `^[^!]`, like(`^!Encoding::Comp`)),
	// With a negated selector, tr writes a wide character as one byte, and tr_s passes over them.
	newSlip("String#tr String#tr! String#tr_s String#tr_s!", `\("\^.*", "[^"]*[^\x00-\x7F]`, "^[^!]", sameAs(`translate_negated(*a)`)),
	newSlip("String#tr_s String#tr_s!", `^"[^"]*[^\x00-\x7F].*\("\^`, "^[^!]", sameAs(`translate_negated(*a)`)),
	// tr_s takes on the encoding of its replacement though nothing is replaced.
	newSlip("String#tr_s String#tr_s!", `"\.b\b|US-ASCII`, `^(self|"[^\t]*")`, sameAs(`$name.end_with?("!") ? nil : String.new(self)`)),
	// An encoding's name goes unchecked when it is empty or given twice.
	newSlip("String#encode String#encode! String#force_encoding", "", `^(self|".*"@(ASCII-8BIT)?\t)`, like(`^!\S+ «(unknown encoding name - »|code converter not found)`)),
	// The bits of a number are picked with a mask as wide as was asked for.
	newSlip("Integer#[]", `\[\]\(.*(\d\*\*|1\.0e20)`, `^(limit|!RangeError «(shift width|bignum too big))`, sameAs(`self >> (a[0].is_a?(Range) ? a[0].begin : a[0])`)),
	// Between two wide encodings, an option makes encode disregard the source's.
	newSlip("String#encode String#encode!", `\("UTF-(16|32)..", "UTF-(16|32)..", \*\*`, "", sameAs(`encode("UTF-8", a[1], **k).encode(a[0], **k).then { $name.end_with?("!") ? replace(it) : it }`)),
	// exception: false lets some errors through, overlooks a null byte, and refuses a Numeric of the script's own.
	newSlip("Kernel.Complex", `, (".*"|Amount.*|Complex.*), \*\*\{exception: false`, `^(nil|!TypeError «not a real)`, like(`^(nil|\(.*Amount)`)),
	newSlip("Kernel.Complex", `/0.*exception: false`, "^!ZeroDivisionError", like("^nil")),
	newSlip("Kernel.Integer", `\\0".*exception: false`, `^-?\d`, like("^nil")),
	newSlip("Kernel.Integer", `\(AsStr.*exception: false`, "^!(TypeError|ArgumentError «invalid radix)", like("^nil")),
	// false passes for no fraction of a second, and a subclass of String is frozen by being a regexp's source.
	newSlip("Time.at", `\.at\([^,]*, false`, "^Time", like("^!TypeError")),
	newSlip("Regexp.new", `\(Text`, `, frozen Text"`, theirsWith(`frozen Text"`, `Text"`)),
	// A pattern that starts with \b.* across lines is tried only at the start.
	newSlip("", `/\\b\.\*[^/]*/m`, `^(nil|false|\[\])`, sameAs(`unoptimized(self).send($name, *a.map { unoptimized(it) }, **k, &b)`)),
	// With nothing to change, the result is the operand or one of its class.
	newSlip("String#sub String#sub! String#gsub String#gsub!", `\(("[^"]*"\.freeze|Text)`, `\[(frozen |Text)"`, theirsWith(`\[(frozen |Text)+"`, `["`)),
	newSlip("Regexp.escape", `\(Text`, `^Text"`, theirsWith(`^Text"`, `"`)),
	newSlip("String#capitalize", `^""`, "^self", theirsWith(`^self(\t[^\t]*\t)([^\t,]*)`, "$2$1$2")),
}
