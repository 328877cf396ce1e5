package walker

// cell is a variable of the analysis. It remembers which activations read it,
// so that they are evaluated again when it grows.
type cell struct {
	value
	readers readers
}

// readers is a list in one analysis's links. A cell outlives the analysis, and
// the epoch tells a later one to ignore the list.
type readers struct {
	epoch uint32
	first int32
}

// link is one reader in a list. Both fields count from one; act is in analysis.all.
type link struct{ act, next int32 }

func (a *analysis) subscribe(r *readers) {
	if r.epoch != a.epoch {
		*r = readers{epoch: a.epoch}
	}
	// The last two are enough to stop a caller and its block piling up in turn.
	id := a.act.id
	if r.first != 0 {
		if last := a.links[r.first-1]; last.act == id || last.next != 0 && a.links[last.next-1].act == id {
			return
		}
	}
	i := a.freeLinks
	if i == 0 {
		a.links = append(a.links, link{})
		i = int32(len(a.links))
	}
	a.freeLinks = a.links[i-1].next
	a.links[i-1], r.first = link{id, r.first}, i
}

// nextReader takes one reader off a list.
func (a *analysis) nextReader(r *readers) *activation {
	i := r.first
	l := a.links[i-1]
	a.links[i-1].next, a.freeLinks, r.first = a.freeLinks, i, l.next
	return a.all[l.act-1]
}

// needLayout notes that the current activation depends on ancestors and libraries.
func (a *analysis) needLayout() {
	if a.act.layout != a.heap.layout+1 {
		a.act.layout = a.heap.layout + 1
		a.subscribe(&a.layout.readers)
	}
}

func (a *analysis) read(c *cell) value {
	a.subscribe(&c.readers)
	return c.value
}

// holds reads a flag.
func (a *analysis) holds(c *cell, b bits) bool { return a.read(c).bits&b != 0 }

// store adds v to a cell.
func (a *analysis) store(c *cell, v value) {
	v = a.join(c.value, v)
	if v.bits != c.bits || !sameObjects(v.objs, c.objs) {
		a.replace(c, v)
	}
}

func sameObjects(x, y []*object) bool {
	if len(x) != len(y) {
		return false
	}
	if len(x) == 0 || &x[0] == &y[0] {
		return true
	}
	for i := range x {
		if x[i] != y[i] {
			return false
		}
	}
	return true
}

func (a *analysis) flag(c *cell, b bits) {
	if c.bits&b != b {
		a.replace(c, c.with(b))
	}
}

// replace sets a cell. Only a statement that surely runs, and runs once, may
// use it to take something away.
func (a *analysis) replace(c *cell, v value) {
	if a.undo != nil {
		a.undo.cells = append(a.undo.cells, savedCell{c, c.value})
	}
	c.value = v
	a.touch(c)
}

// touch marks a cell's readers dirty, and whatever called them stale.
func (a *analysis) touch(c *cell) {
	if c.readers.epoch != a.epoch || c.readers.first == 0 {
		return
	}
	work := a.scratch[:0]
	for c.readers.first != 0 {
		if act := a.nextReader(&c.readers); !act.dirty {
			act.dirty = true
			work = append(work, act)
		}
	}
	for len(work) > 0 {
		act := work[len(work)-1]
		work = work[:len(work)-1]
		for act.callers.first != 0 {
			if caller := a.nextReader(&act.callers); !caller.stale {
				caller.stale = true
				work = append(work, caller)
			}
		}
	}
	a.scratch = work
}

// undoLog takes back what an analysis did to a heap that outlives it.
type undoLog struct {
	cells []savedCell
	steps []func()
}

type savedCell struct {
	cell *cell
	was  value
}

func (a *analysis) onUndo(step func()) {
	if a.undo != nil {
		a.undo.steps = append(a.undo.steps, step)
	}
}

func (u *undoLog) apply() {
	for i := len(u.cells) - 1; i >= 0; i-- {
		u.cells[i].cell.value = u.cells[i].was
	}
	for i := len(u.steps) - 1; i >= 0; i-- {
		u.steps[i]()
	}
}

// smallTable is the size up to which a search beats a map.
const smallTable = 12

// table is a set of named cells in the order they were added, so that every
// walk of one program takes the same course.
type table struct {
	names []string
	cells []*cell
	index map[string]*cell
}

// declare makes a table of a scope's locals. It never grows.
func declare(names []string) table {
	t := table{names: names, cells: make([]*cell, len(names))}
	cells := make([]cell, len(names))
	for i := range cells {
		t.cells[i] = &cells[i]
	}
	t.buildIndex()
	return t
}

func (t *table) buildIndex() {
	if len(t.names) > smallTable {
		t.index = make(map[string]*cell, len(t.names))
		for i, name := range t.names {
			t.index[name] = t.cells[i]
		}
	}
}

func (t *table) get(name string) *cell {
	if t.index != nil {
		return t.index[name]
	}
	for i, known := range t.names {
		if known == name {
			return t.cells[i]
		}
	}
	return nil
}

// entry gives the cell for name, adding it if need be.
func (a *analysis) entry(t *table, name string) *cell {
	if c := t.get(name); c != nil {
		return c
	}
	c := new(cell)
	t.names, t.cells = append(t.names, name), append(t.cells, c)
	if t.index != nil {
		t.index[name] = c
	} else {
		t.buildIndex()
	}
	if a.undo != nil {
		a.onUndo(func() {
			last := len(t.names) - 1
			t.names, t.cells = t.names[:last], t.cells[:last]
			delete(t.index, name)
		})
	}
	return c
}

// watch stands for the definitions of one method or constant name, wherever
// they are, so that a lookup depends on a single cell.
type watch struct {
	cell
	version int
}

func (a *analysis) watch(name string) *watch {
	w := a.watches[name]
	if w == nil {
		w = new(watch)
		a.watches[name] = w
	}
	a.subscribe(&w.readers)
	return w
}

// defined tells the lookups of name that their answer may have changed.
func (a *analysis) defined(name string) {
	if w := a.watches[name]; w != nil {
		w.version++
		a.touch(&w.cell)
	}
}

// Watches that no script can name.
const (
	anyMethod   = "\x00methods"
	anyConstant = "\x00constants"
	anyField    = "\x00fields"
	anyProtocol = "\x00protocols"
)
