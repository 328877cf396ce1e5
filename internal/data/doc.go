// Package data works on plain Go data: nil, bool, int64, *big.Int, float64, string,
// time.Time, []any and map[string]any. That is the form in which a script's values
// reach a host, a rule's condition, a report and a journal.
//
// JSON has no NaN or infinity. Whatever is shown or digested spells them as Ruby
// does, in a string. A tool or a stored document is never sent one, because there
// the string would pass for real data.
package data

// MaxDepth bounds the nesting of data. It is far past any real data, and well
// inside what encoding/json and a host's own recursion can take.
const MaxDepth = 1000

// NodeBytes is roughly the memory that one value takes, apart from its text.
const NodeBytes = 32
