package regexp

type opcode uint8

const (
	opMatch       opcode = iota // succeed
	opByte                      // the byte x
	opText                      // text
	opSet                       // one character of set
	opRun                       // x to y characters of set, as many as possible
	opSplit                     // go to x, and to y should that fail
	opJump                      // go to x
	opSave                      // register x = position
	opClose                     // group x = register y to position
	opLoopEnd                   // go to y if nothing was consumed since register x was saved
	opAssert                    // test assertion x
	opMark                      // begin an atomic group or a lookaround
	opMarkNot                   // begin a negative lookaround; go to x should it fail
	opCut                       // drop choices back to the mark; x is a cutKind
	opBack                      // step back x characters
	opGrapheme                  // one grapheme cluster
	opBackref                   // the text in one of the register pairs refs[x]; y is 1 to ignore case
	opIfUnset                   // go to y unless one of the register pairs refs[x] is set
	opCall                      // enter the subroutine at x
	opReturn                    // leave a subroutine
	opAbsentBegin               // register x = end of subject
	opAbsentLimit               // lower register x to before the position, and backtrack
	opAbsentCheck               // backtrack if the position is past register x
	opMemo                      // backtrack if point x has failed here before
	opMemoInner                 // as opMemo; if it succeeded before, go to the cut at y
)

// What opCut does after dropping choices.
const (
	cutStay   = iota // carry on from here
	cutRewind        // return to where the mark was set
	cutFail          // backtrack
)

type instruction struct {
	op         opcode
	possessive bool // opRun: giving characters back cannot help
	leading    bool // opRun: the search may resume from its end
	x, y       int32
	set        *charSet
	// guard holds the bytes that the way ahead can start with: branch x of
	// opSplit, or what follows opRun. It is nil if any may.
	guard *byteSet
	text  string
}

// program is a compiled pattern. Its registers are the start and end of each
// group, then two for the call stack, then locals, which a call preserves.
type program struct {
	code        []instruction
	refs        [][]int
	registers   int
	frame       int // the register with the current frame; the next has the end of the frames
	points      int // opMemo instructions
	innerPoints int // opMemoInner instructions
}

// scope says how memo points are compiled.
type scope uint8

const (
	outermost scope = iota
	skippable       // in an atomic group or lookaround that captures nothing
	capturing       // in one that must run again to set its groups
)

type compiler struct {
	program
	tree    *tree
	memo    bool
	leading *node
	scope   scope
	inner   []int // opMemoInner instructions that wait for their cut
	open    map[int]bool
	locals  map[*node]int32
	work    int
}

// compile builds the fast program, or with memo the one that runs in linear time.
func compile(t *tree, memo bool) *program {
	c := &compiler{tree: t, memo: memo, open: map[int]bool{}, locals: map[*node]int32{}}
	c.frame = 2 * len(t.groups)
	c.registers = c.frame
	if t.hasCalls {
		c.registers += 2
	}
	c.leading, _ = leadingRun(t)
	if t.groups[0].called {
		c.emit(opCall, 0, 0)
	} else {
		c.node(t.root, start{passes: always})
	}
	c.emit(opMatch, 0, 0)
	if t.hasCalls {
		c.subroutines()
	}
	return &c.program
}

// subroutines compiles each called group and points the calls at it.
func (c *compiler) subroutines() {
	entries := make([]int32, len(c.tree.groups))
	anything := start{bytes: allBytes()}
	for i, group := range c.tree.groups {
		if !group.called {
			continue
		}
		entries[i] = c.here()
		if i == 0 {
			c.node(group.subs[0], anything)
		} else {
			c.capture(group, anything)
		}
		c.emit(opReturn, 0, 0)
	}
	for i := range c.code {
		if in := &c.code[i]; in.op == opCall {
			in.x = entries[in.x]
		}
	}
}

func (c *compiler) here() int32 { return int32(len(c.code)) }

func (c *compiler) emit(op opcode, x, y int32) int32 {
	c.code = append(c.code, instruction{op: op, x: x, y: y})
	return c.here() - 1
}

// local returns the first of the count registers that belong to n.
func (c *compiler) local(n *node, count int) int32 {
	register, ok := c.locals[n]
	if !ok {
		register = int32(c.registers)
		c.locals[n] = register
		c.registers += count
	}
	return register
}

// memoPoint marks a place that several paths lead to.
func (c *compiler) memoPoint() {
	switch {
	case !c.memo:
	case c.scope == skippable:
		c.inner = append(c.inner, int(c.emit(opMemoInner, int32(c.innerPoints), 0)))
		c.innerPoints++
	default:
		c.emit(opMemo, int32(c.points), 0)
		c.points++
	}
}

func guardFor(s start) *byteSet {
	if s.passes != never {
		return nil
	}
	return &s.bytes
}

// split emits a choice whose preferred branch, which starts as first, is the
// next instruction.
func (c *compiler) split(first start) int32 {
	c.memoPoint()
	at := c.emit(opSplit, c.here()+1, 0)
	c.code[at].guard = guardFor(first)
	return at
}

// node compiles n, which is followed by something that starts as next.
func (c *compiler) node(n *node, next start) {
	// The memoised program is a small multiple of the fast one, which was checked.
	if c.work++; !c.memo && max(len(c.code), c.work/4) > maxInstructions {
		refuse("pattern is too big (use smaller repeat counts on groups)")
	}
	switch n.kind {
	case nodeText:
		if len(n.text) == 1 {
			c.emit(opByte, int32(n.text[0]), 0)
		} else if n.text != "" {
			c.code = append(c.code, instruction{op: opText, text: n.text})
		}
	case nodeSet:
		c.code = append(c.code, instruction{op: opSet, set: n.set})
	case nodeConcat:
		follows := make([]start, len(n.subs))
		for i := len(n.subs) - 1; i >= 0; i-- {
			follows[i], next = next, n.subs[i].start.then(next)
		}
		for i, sub := range n.subs {
			c.node(sub, follows[i])
		}
	case nodeAlternate:
		c.alternate(n.subs, next)
	case nodeRepeat:
		c.repeat(n, next)
	case nodeCapture:
		if n.called {
			c.emit(opCall, int32(n.group), 0)
		} else {
			c.capture(n, next)
		}
	case nodeAtomic, nodeLook:
		c.enclosed(n)
	case nodeAssert:
		c.emit(opAssert, int32(n.assertion), 0)
	case nodeKeep:
		c.emit(opSave, 0, 0)
	case nodeGrapheme:
		c.emit(opGrapheme, 0, 0)
	case nodeBackref:
		at := c.emit(opBackref, c.registerPairs(n), 0)
		if n.fold {
			c.code[at].y = 1
		}
	case nodeCall:
		c.emit(opCall, int32(n.refs[0]), 0)
	case nodeCondition:
		test := c.emit(opIfUnset, c.registerPairs(n), 0)
		c.node(n.subs[0], next)
		exit := c.emit(opJump, 0, 0)
		c.code[test].y = c.here()
		c.node(n.subs[1], next)
		c.code[exit].x = c.here()
	case nodeAbsent:
		c.absent(n)
	}
}

func (c *compiler) alternate(subs []*node, next start) {
	var exits []int32
	last := len(subs) - 1
	for _, sub := range subs[:last] {
		split := c.split(sub.start.then(next))
		c.node(sub, next)
		exits = append(exits, c.emit(opJump, 0, 0))
		c.code[split].y = c.here()
	}
	c.node(subs[last], next)
	for _, exit := range exits {
		c.code[exit].x = c.here()
	}
}

func (c *compiler) capture(n *node, next start) {
	pair := int32(2 * n.group)
	if c.tree.hasCalls {
		// The group may be re-entered, so it keeps its start in a local, and its
		// last match at this level of recursion in two more.
		local := c.local(n, 3)
		c.emit(opSave, local, 0)
		c.node(n.subs[0], next)
		c.emit(opClose, pair, local)
		if c.tree.readsGroups {
			c.emit(opClose, local+1, local)
		}
		return
	}
	c.open[n.group] = true
	c.emit(opSave, pair, 0)
	c.node(n.subs[0], next)
	c.emit(opSave, pair+1, 0)
	delete(c.open, n.group)
}

// registerPairs lists the groups that n reads, latest first, and returns the
// list's index. A group has no text while it is open.
func (c *compiler) registerPairs(n *node) int32 {
	var pairs []int
	c.work += len(n.refs)
	for i := len(n.refs) - 1; i >= 0; i-- {
		switch group := n.refs[i]; {
		case n.sameLevel && c.tree.hasCalls:
			pairs = append(pairs, int(c.local(c.tree.groups[group], 3))+1)
		case !c.open[group]:
			pairs = append(pairs, 2*group)
		}
	}
	c.refs = append(c.refs, pairs)
	return int32(len(c.refs) - 1)
}

// enclosed compiles an atomic group or a lookaround.
func (c *compiler) enclosed(n *node) {
	body := n.subs[0]
	if n.kind == nodeAtomic && body.kind == nodeRepeat && !c.memo && c.run(body, start{passes: always}) {
		return
	}
	outerScope, outerPoints := c.scope, c.inner
	c.scope, c.inner = skippable, nil
	if body.captures && !n.negated {
		c.scope = capturing
	}
	op, kind := opMark, int32(cutStay)
	if n.negated {
		op, kind = opMarkNot, cutFail
	} else if n.kind == nodeLook {
		kind = cutRewind
	}
	mark := c.emit(op, 0, 0)
	if n.behind {
		c.emit(opBack, int32(n.min), 0)
	}
	c.node(body, start{passes: always})
	cut := c.emit(opCut, kind, 0)
	c.code[mark].x = c.here()
	for _, point := range c.inner {
		c.code[point].y = cut
	}
	c.scope, c.inner = outerScope, outerPoints
}

// absent advances a character at a time. At each it tries every match of the
// body, each of which lowers the limit on where the whole may end.
func (c *compiler) absent(n *node) {
	limit := c.local(n, 1)
	anything := start{bytes: allBytes(), passes: sometimes}
	c.emit(opAbsentBegin, limit, 0)
	loop := c.split(anything)
	probe := c.split(n.subs[0].start)
	c.node(n.subs[0], anything)
	c.emit(opAbsentLimit, limit, 0)
	c.code[probe].y = c.here()
	c.code = append(c.code, instruction{op: opSet, set: newCharSet(spans{}.negate(), c.tree.binary)})
	c.emit(opAbsentCheck, limit, 0)
	c.emit(opJump, loop, 0)
	c.code[loop].y = c.emit(opAbsentCheck, limit, 0)
}

// repeatedSet returns the set that a repeat's operand amounts to, or nil.
func (t *tree) repeatedSet(n *node) *charSet {
	body := n.subs[0]
	if body.set == nil && body.kind == nodeText && t.length(body) == 1 {
		r := rune(body.text[0])
		if !t.binary {
			r = []rune(body.text)[0]
		}
		body.set = newCharSet(spans{{r, r}}, t.binary)
		t.setCount++
	}
	return body.set
}

// run compiles a greedy repeat of one character as a single instruction, if n is one.
func (c *compiler) run(n *node, next start) bool {
	set := c.tree.repeatedSet(n)
	if set == nil || n.lazy && n.min != n.max {
		return false
	}
	in := instruction{op: opRun, set: set, x: int32(n.min), y: int32(n.max), leading: n == c.leading && !c.memo, guard: guardFor(next)}
	in.possessive = n.min == n.max || next.passes == always || next.passes == never && !set.leads.meets(next.bytes)
	c.code = append(c.code, in)
	if !in.possessive {
		c.memoPoint()
	}
	return true
}

func (c *compiler) repeat(n *node, next start) {
	// An unbounded run would scan the same text again from each position.
	if (!c.memo || n.max != unbounded) && c.run(n, next) {
		return
	}
	body := n.subs[0]
	again := start{body.start.bytes.or(next.bytes), next.passes} // another round, or what follows
	if c.tree.repeatedSet(n) != nil && n.min > 0 {
		c.run(&node{min: n.min, max: n.min, subs: n.subs}, next)
	} else {
		for i := 1; i <= n.min; i++ {
			switch {
			case i < n.min:
				c.node(body, body.start.then(again))
			case i < n.max:
				c.node(body, again)
			default:
				c.node(body, next)
			}
		}
	}
	rounds := n.max - n.min
	if n.max == unbounded {
		rounds = 1
	}
	var splits, checks []int32
	loop := c.here()
	for range rounds {
		if n.lazy {
			splits = append(splits, c.split(next))
		} else {
			splits = append(splits, c.split(body.start.then(again)))
		}
		// A round that consumes nothing is the last.
		checked := body.nullable && n.max == unbounded
		if checked {
			c.emit(opSave, c.local(n, 1), 0)
		}
		c.node(body, again)
		if checked {
			checks = append(checks, c.emit(opLoopEnd, c.local(n, 1), 0))
		}
	}
	if n.max == unbounded {
		c.emit(opJump, loop, 0)
	}
	for _, at := range checks {
		c.code[at].y = c.here()
	}
	for _, at := range splits {
		in := &c.code[at]
		in.y = c.here()
		if n.lazy {
			in.x, in.y = in.y, in.x
		}
	}
}
