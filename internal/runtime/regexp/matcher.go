package regexp

import (
	"strings"
	"unicode/utf8"
)

// Meter accounts for a Matcher's work. Either method stops the match by
// panicking; the Matcher stays usable.
type Meter interface {
	// Step reports n units of work, each about one instruction of the matcher.
	Step(n int)
	// Charge announces that the Matcher is about to allocate this many bytes.
	Charge(bytes int)
}

const (
	stepBatch    = 1024    // steps between calls to the meter
	bytesPerStep = 8       // bytes that a tight scan covers in about one step's time
	keptScratch  = 1 << 16 // elements of a scratch slice that outlive a search
)

// Matcher runs searches, reusing its scratch space. The zero value is ready,
// and unmetered. It serves one goroutine.
//
// Searches take and return byte offsets, which must lie between characters. A
// match is the start and end of the whole and then of each group, -1 for a
// group that took no part; it is valid until the Matcher's next search. No
// match is nil. A subject that is not valid UTF-8 is safe to search, but which
// of its invalid bytes match is unspecified.
type Matcher struct {
	Meter Meter

	program   *program
	binary    bool
	origin    int // where \G matches
	resume    int // where the leading run of the last attempt ended
	steps     int // not yet reported
	patience  int // steps left before the search is memoised
	memoising bool

	registers []int
	stack     []entry
	frames    []int
	failed    []uint64 // a bit for each position and memo point
	outcomes  []int    // for each position and inner point: 0 unknown, -1 failed, or 1 + its end
}

// Search returns the first match that starts at or after from.
func (m *Matcher) Search(re *Regexp, s string, from int) []int {
	if from < 0 || from > len(s) {
		return nil
	}
	m.begin(re, s, from)
	return m.end(re, m.forward(re, s, from))
}

// Test reports whether Search would find a match.
func (m *Matcher) Test(re *Regexp, s string, from int) bool { return m.Search(re, s, from) != nil }

// MatchAt returns the match that starts exactly at offset at. The text before
// it is still seen by lookbehind and anchors; StringScanner, for which \A is the
// scan position, passes s[at:] and 0.
func (m *Matcher) MatchAt(re *Regexp, s string, at int) []int {
	if at < 0 || at > len(s) {
		return nil
	}
	m.begin(re, s, at)
	return m.end(re, m.attempt(re, s, at))
}

// SearchBackward returns the last match that starts at or before from.
func (m *Matcher) SearchBackward(re *Regexp, s string, from int) []int {
	from = min(from, len(s))
	m.begin(re, s, from)
	for pos := from; pos >= 0; pos-- {
		if m.startsCharacter(s, pos) && m.attempt(re, s, pos) {
			return m.end(re, true)
		}
	}
	return m.end(re, false)
}

// Size returns the bytes of scratch space that m holds.
func (m *Matcher) Size() int {
	return entrySize*cap(m.stack) + 8*(cap(m.registers)+cap(m.frames)+cap(m.failed)+cap(m.outcomes))
}

func (m *Matcher) startsCharacter(s string, pos int) bool {
	return pos >= len(s) || utf8.RuneStart(s[pos]) || m.binary
}

func (m *Matcher) begin(re *Regexp, s string, origin int) {
	m.binary, m.origin, m.memoising = re.flags&Binary != 0, origin, false
	// Wait for enough steps to pay for clearing the memo tables.
	m.patience = 4*stepBatch + len(s)*(8+len(re.fast.code)/8)
	m.load(re.fast)
}

func (m *Matcher) load(p *program) {
	if m.program != p {
		m.registers = sized(m, m.registers, p.registers)
		m.program = p
	}
	for i := range m.registers {
		m.registers[i] = -1
	}
	m.steps += len(m.registers) / bytesPerStep
}

func (m *Matcher) end(re *Regexp, found bool) []int {
	if len(m.stack)+cap(m.frames)+cap(m.failed)+cap(m.outcomes) > keptScratch {
		m.stack, m.frames, m.failed, m.outcomes = nil, nil, nil, nil
	}
	if m.steps >= stepBatch {
		m.report()
	}
	if !found {
		return nil
	}
	return m.registers[:2*re.groups+2]
}

func (m *Matcher) report() {
	steps := m.steps
	m.steps = 0
	m.patience -= steps
	if m.Meter != nil {
		m.Meter.Step(steps)
	}
}

func (m *Matcher) charge(bytes int) {
	if m.Meter != nil {
		m.Meter.Charge(bytes)
	}
}

// sized returns n zeroed words, in the space of old if they fit.
func sized[T int | uint64](m *Matcher, old []T, n int) []T {
	if n > cap(old) {
		m.charge(8 * n)
		return make([]T, n)
	}
	clear(old[:n])
	return old[:n]
}

// index is strings.Index from an offset, metered.
func (m *Matcher) index(s string, pos int, text string) int {
	i := strings.Index(s[pos:], text)
	if i < 0 {
		m.steps += (len(s) - pos) / (4 * bytesPerStep)
		return -1
	}
	m.steps += 1 + (i+len(text))/(4*bytesPerStep)
	return pos + i
}

func (m *Matcher) forward(re *Regexp, s string, pos int) bool {
	p := &re.plan
	if p.anchored {
		return m.attempt(re, s, pos)
	}
	required := -1 // where p.required next occurs
	for pos <= len(s) {
		if p.required != "" && required < pos {
			if required = m.index(s, pos, p.required); required < 0 {
				return false
			}
		}
		m.resume = 0
		next := pos
		switch {
		case p.prefix != "":
			if next = m.index(s, pos, p.prefix); p.literal && next >= 0 {
				m.registers[0], m.registers[1] = next, next+len(p.prefix)
				return true
			}
		case p.before != nil:
			for next = required; next > pos && p.before.table[s[next-1]] == inside; {
				next--
			}
			m.steps += (required - next) / bytesPerStep
		case p.windowLen > 0:
			if next = p.scan(s, pos); next < 0 {
				m.steps += (len(s) - pos) / bytesPerStep
			} else {
				m.steps += (next - pos) / bytesPerStep
			}
		}
		if next < 0 {
			return false
		}
		if m.startsCharacter(s, next) && m.attempt(re, s, next) {
			return true
		}
		pos = max(next+1, m.resume)
		if p.before != nil {
			pos = required + 1
		}
	}
	return false
}

// attempt matches at pos. A failure leaves the registers as they were.
func (m *Matcher) attempt(re *Regexp, s string, pos int) bool {
	for {
		end := m.execute(s, pos, re.linear && !m.memoising)
		if end >= 0 {
			if m.registers[0] >= 0 {
				pos = min(m.registers[0], end) // set by \K
			}
			m.registers[0], m.registers[1] = pos, end
		}
		if end != impatient {
			return end >= 0
		}
		m.memoise(re, s)
	}
}

// memoise switches the rest of the search to the memoised program.
func (m *Matcher) memoise(re *Regexp, s string) {
	p := re.memoised()
	m.load(p)
	m.failed = sized(m, m.failed, p.points*(len(s)+1)/64+1)
	m.outcomes = sized(m, m.outcomes, p.innerPoints*(len(s)+1))
	m.memoising = true
}
