package regexp

import (
	"unicode"
	"unicode/utf8"
)

// What execute returns in place of the end of a match.
const (
	noMatch   = -1
	impatient = -2 // start again with the memoised program
)

type entryKind uint8

const (
	entryUndo      entryKind = iota // put a back in register pc
	entryChoice                     // resume at pc and position a
	entryRun                        // give back a character of the run at pc, which spans b to a
	entryMark                       // an enclosed group began at position a
	entryMarkNot                    // as entryMark, and a choice too
	entryMemo                       // bit a of failed is to be set
	entryMemoInner                  // element a of outcomes is to be set
)

// entry is an element of the backtrack stack.
type entry struct {
	kind entryKind
	pc   int32
	a, b int
}

const (
	entrySize = 24
	headroom  = 4 // entries that an instruction may push unchecked
)

// reserve makes room for n more entries above top.
func (m *Matcher) reserve(top, n int) {
	if top+n+headroom <= len(m.stack) {
		return
	}
	size := max(2*len(m.stack), top+n+64)
	m.charge(size * entrySize)
	grown := make([]entry, size)
	copy(grown, m.stack[:top])
	m.stack = grown
}

// assign sets a register so that backtracking restores it, and returns the new top.
func (m *Matcher) assign(top int, register int32, value int) int {
	m.stack[top] = entry{kind: entryUndo, pc: register, a: m.registers[register]}
	m.registers[register] = value
	return top + 1
}

// execute runs the program from pos and returns where the match ends.
func (m *Matcher) execute(s string, pos int, canMemoise bool) int {
	code := m.program.code
	var pc int32
	top := 0
	for {
		if m.steps++; m.steps >= stepBatch || top+headroom > len(m.stack) {
			m.reserve(top, 0)
			m.report()
			if canMemoise && m.patience < 0 {
				return impatient
			}
		}
		in := &code[pc]
		pc++
		switch in.op {
		case opMatch:
			return pos
		case opByte:
			if uint(pos) < uint(len(s)) && s[pos] == byte(in.x) {
				pos++
				continue
			}
		case opText:
			if end := pos + len(in.text); end <= len(s) && s[pos] == in.text[0] {
				m.steps += len(in.text) / (4 * bytesPerStep)
				if s[pos:end] == in.text {
					pos = end
					continue
				}
			}
		case opSet:
			if uint(pos) >= uint(len(s)) {
				break
			}
			if class := in.set.table[s[pos]]; class == inside {
				pos++
				continue
			} else if class == multiple {
				if n := in.set.width(s, pos); n > 0 {
					pos += n
					continue
				}
			}
		case opRun:
			begin, table := pos, &in.set.table
			within := s[:pos+min(len(s)-pos, int(in.y))]
			for uint(pos) < uint(len(within)) && table[within[pos]] == inside {
				pos++
			}
			count, floor := pos-begin, begin+int(in.x)
			m.steps += count >> 2
			if uint(pos) < uint(len(s)) && table[s[pos]] == multiple {
				pos, count, floor = m.wideRun(in, s, begin, pos)
			}
			if in.leading {
				m.resume = pos
			}
			if count < int(in.x) {
				break
			}
			if !in.possessive && pos > floor {
				m.stack[top] = entry{entryRun, pc, pos, floor}
				top++
			}
			continue
		case opSplit:
			if in.guard != nil && uint(pos) < uint(len(s)) && !in.guard.has(s[pos]) {
				pc = in.y
				continue
			}
			m.stack[top] = entry{kind: entryChoice, pc: in.y, a: pos}
			top++
			pc = in.x
			continue
		case opJump:
			pc = in.x
			continue
		case opSave:
			top = m.assign(top, in.x, pos)
			continue
		case opLoopEnd:
			if m.registers[in.x] == pos {
				pc = in.y
			}
			continue
		case opAssert:
			if m.holds(assertion(in.x), s, pos) {
				continue
			}
		case opMemo:
			bit := pos*m.program.points + int(in.x)
			if m.failed[bit>>6]&(1<<(bit&63)) == 0 {
				m.stack[top] = entry{kind: entryMemo, a: bit}
				top++
				continue
			}
		default:
			if pc, pos, top = m.uncommon(in, s, pc, pos, top); pos >= 0 {
				continue
			}
		}

	backtrack:
		for {
			if top == 0 {
				return noMatch
			}
			top--
			switch e := &m.stack[top]; e.kind {
			case entryUndo:
				m.registers[e.pc] = e.a
			case entryChoice, entryMarkNot:
				pc, pos = e.pc, e.a
				break backtrack
			case entryRun:
				pc = e.pc
				if pos = m.giveBack(&code[pc-1], s, e.a, e.b); pos < 0 {
					continue
				}
				e.a = pos
				if pos > e.b {
					top++
				}
				break backtrack
			case entryMemo:
				m.failed[e.a>>6] |= 1 << (e.a & 63)
			case entryMemoInner:
				m.outcomes[e.a] = -1
			}
		}
	}
}

// wideRun finishes a run from begin that met a multi-byte character at pos. It
// returns the run's end, its length, and the end of its shortest form.
func (m *Matcher) wideRun(in *instruction, s string, begin, pos int) (end, count, floor int) {
	end, count = in.set.skip(s, pos, int(in.y)-(pos-begin))
	floor, _ = in.set.skip(s, begin, int(in.x))
	m.steps += count
	return end, count + pos - begin, floor
}

// giveBack returns the last position from floor to before end at which what
// follows the run could start, or -1.
func (m *Matcher) giveBack(in *instruction, s string, end, floor int) int {
	for pos := end - 1; pos >= floor; pos-- {
		if b := s[pos]; (in.guard == nil || in.guard.has(b)) && (utf8.RuneStart(b) || m.binary) {
			m.steps += (end - pos) >> 2
			return pos
		}
	}
	m.steps += (end - floor) >> 2
	return -1
}

// uncommon executes the instructions that would crowd the main loop. It returns
// a negative position to backtrack.
func (m *Matcher) uncommon(in *instruction, s string, pc int32, pos, top int) (int32, int, int) {
	switch in.op {
	case opClose:
		top = m.assign(m.assign(top, in.x, m.registers[in.y]), in.x+1, pos)
	case opMark:
		m.stack[top] = entry{kind: entryMark, a: pos}
		top++
	case opMarkNot:
		m.stack[top] = entry{kind: entryMarkNot, pc: in.x, a: pos}
		top++
	case opCut:
		var marked int
		top, marked = m.cut(top, pos)
		switch in.x {
		case cutRewind:
			pos = marked
		case cutFail:
			pos = -1
		}
	case opBack:
		pos = m.stepBack(s, pos, int(in.x))
	case opGrapheme:
		n := GraphemeLen(s[pos:])
		m.steps += n
		pos += n
		if n == 0 {
			pos = -1
		}
	case opBackref:
		pos = m.backreference(in, s, pos)
	case opIfUnset:
		for _, pair := range m.program.refs[in.x] {
			m.steps++
			if m.registers[pair+1] >= 0 {
				return pc, pos, top
			}
		}
		pc = in.y
	case opCall:
		pc, top = in.x, m.call(top, pc)
	case opReturn:
		pc, top = m.leave(top)
	case opAbsentBegin:
		top = m.assign(top, in.x, len(s))
	case opAbsentLimit:
		m.registers[in.x] = min(m.registers[in.x], pos-1)
		pos = -1
	case opAbsentCheck:
		if pos > m.registers[in.x] {
			pos = -1
		}
	case opMemoInner:
		index := pos*m.program.innerPoints + int(in.x)
		if outcome := m.outcomes[index]; outcome != 0 {
			return in.y, outcome - 1, top
		}
		m.stack[top] = entry{kind: entryMemoInner, a: index}
		top++
	}
	return pc, pos, top
}

// cut ends the innermost enclosed group at pos, keeping only what undoes its
// assignments. It returns the new top and where the group began.
func (m *Matcher) cut(top, pos int) (kept, marked int) {
	mark := top - 1
	for m.stack[mark].kind != entryMark && m.stack[mark].kind != entryMarkNot {
		mark--
	}
	m.steps += (top - mark) / 2
	kept, marked = mark, m.stack[mark].a
	for _, e := range m.stack[mark+1 : top] {
		switch e.kind {
		case entryUndo:
			m.stack[kept] = e
			kept++
		case entryMemoInner:
			m.outcomes[e.a] = pos + 1
		}
	}
	return kept, marked
}

// call records a frame: the way back, the caller's frame and its locals. A frame
// outlives its return, because backtracking may re-enter the subroutine.
func (m *Matcher) call(top int, back int32) int {
	frame := int32(m.program.frame)
	locals := m.registers[frame+2:]
	at := max(m.registers[frame+1], 0)
	end := at + 2 + len(locals)
	if end > len(m.frames) {
		grown := sized[int](m, nil, 2*end)
		copy(grown, m.frames)
		m.frames = grown
	}
	m.frames[at], m.frames[at+1] = int(back), m.registers[frame]
	m.steps += copy(m.frames[at+2:], locals) / bytesPerStep
	return m.assign(m.assign(top, frame, at), frame+1, end)
}

func (m *Matcher) leave(top int) (back int32, newTop int) {
	frame := m.program.frame
	saved := m.frames[m.registers[frame]:]
	m.reserve(top, len(m.registers)-frame)
	m.steps += (len(m.registers) - frame) / 2
	for i := frame + 2; i < len(m.registers); i++ {
		if m.registers[i] != saved[i-frame] {
			top = m.assign(top, int32(i), saved[i-frame])
		}
	}
	return int32(saved[0]), m.assign(top, int32(frame), saved[1])
}

// stepBack returns the position n characters before pos, or a negative number.
func (m *Matcher) stepBack(s string, pos, n int) int {
	if m.binary || n > pos {
		return pos - n
	}
	m.steps += n / 2
	for ; n > 0; n-- {
		if pos == 0 {
			return -1
		}
		_, width := utf8.DecodeLastRuneInString(s[:pos])
		pos -= width
	}
	return pos
}

// backreference returns where the first group that matches at pos ends, or -1.
func (m *Matcher) backreference(in *instruction, s string, pos int) int {
	for _, pair := range m.program.refs[in.x] {
		m.steps++
		from, to := m.registers[pair], m.registers[pair+1]
		if from < 0 || to < from {
			continue
		}
		if in.y != 0 {
			if end := m.matchFolded(s[from:to], s, pos); end >= 0 {
				return end
			}
		} else if end := pos + to - from; end <= len(s) {
			m.steps += (to - from) / (4 * bytesPerStep)
			if s[pos:end] == s[from:to] {
				return end
			}
		}
	}
	return -1
}

// matchFolded returns where text, in any case, ends at s[pos:], or -1.
func (m *Matcher) matchFolded(text, s string, pos int) int {
	for text != "" {
		m.steps++
		if pos == len(s) {
			return -1
		}
		want, wantLen, got, gotLen := rune(text[0]), 1, rune(s[pos]), 1
		if !m.binary {
			want, wantLen = utf8.DecodeRuneInString(text)
			got, gotLen = utf8.DecodeRuneInString(s[pos:])
		}
		for other := want; other != got; {
			if other = unicode.SimpleFold(other); other == want || m.binary && want >= utf8.RuneSelf {
				return -1
			}
		}
		text, pos = text[wantLen:], pos+gotLen
	}
	return pos
}

func (m *Matcher) holds(a assertion, s string, pos int) bool {
	switch a {
	case atTextStart:
		return pos == 0
	case atTextEnd:
		return pos == len(s)
	case atLastLineEnd:
		return pos == len(s) || pos == len(s)-1 && s[pos] == '\n'
	case atLineStart:
		return pos == 0 || s[pos-1] == '\n' && pos < len(s)
	case atLineEnd:
		return pos == len(s) || s[pos] == '\n'
	case atSearchStart:
		return pos == m.origin
	}
	wide := a == atBoundary || a == atNonBoundary
	before, _ := utf8.DecodeLastRuneInString(s[:pos])
	after, _ := utf8.DecodeRuneInString(s[pos:])
	return (isWord(before, wide) != isWord(after, wide)) == (a == atBoundary || a == atASCIIBoundary)
}

func isWord(r rune, wide bool) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' || r == '_'
	}
	return wide && r != utf8.RuneError && wordSpans().contains(r)
}
