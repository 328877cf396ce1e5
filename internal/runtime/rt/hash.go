package rt

import "unsafe"

// Entry is one pair of a [Hash].
type Entry struct{ Key, Value Value }

// Hash is a Ruby hash: entries in insertion order, and an index once a linear
// search no longer pays. Keys are stored without their labels, which the hash's
// content label takes over.
type Hash struct {
	Header
	entries  []Entry // a deleted entry has a Missing key
	index    *hashIndex
	defaults *hashDefaults
	live     int32
	first    int32 // no live entry comes before this one
}

type hashDefaults struct {
	value Value
	proc  *Proc
}

const (
	flagIterating  = flagKind1
	flagByIdentity = flagKind2
	flagOpenKeys   = flagKind3 // some key is a string that could still change

	hashSize  = int(unsafe.Sizeof(Hash{}))
	entrySize = int(unsafe.Sizeof(Entry{}))
	// linearEntries is the most entries that are searched without an index.
	linearEntries = 8
)

type inlineHash[B any] struct {
	Hash
	buf B
}

// NewHash makes an empty hash with room for n entries.
func (c *Call) NewHash(n int) *Hash {
	size := hashSize + Product(n, entrySize)
	c.in.charge(size)
	var h *Hash
	switch {
	case n == 0:
		h = new(Hash)
	case n <= 2:
		x := new(inlineHash[[2]Entry])
		h, x.entries = &x.Hash, x.buf[:0]
	case n <= 4:
		x := new(inlineHash[[4]Entry])
		h, x.entries = &x.Hash, x.buf[:0]
	case n <= 6:
		x := new(inlineHash[[6]Entry])
		h, x.entries = &x.Hash, x.buf[:0]
	default:
		h = &Hash{entries: make([]Entry, 0, n)}
	}
	h.class, h.kind = HashClass, KindHash
	c.pin(&h.Header, size)
	return h
}

// Len counts entries.
func (h *Hash) Len() int { return int(h.live) }

// Get is the value stored under key. It never consults the default.
func (h *Hash) Get(c *Call, key Value) (Value, bool) {
	if i, _ := h.find(c, key); i >= 0 {
		return h.entries[i].Value, true
	}
	return Value{}, false
}

// RawGetSymbol is Get for a symbol, which needs no call.
func (h *Hash) RawGetSymbol(s *Symbol) (Value, bool) {
	if i := h.findIdentical(s.Value()); i >= 0 {
		return h.entries[i].Value, true
	}
	return Value{}, false
}

// RawFindSymbol is where a hash without an index keeps the value of a symbol, or nil.
func (h *Hash) RawFindSymbol(key Value) *Value {
	for i := 0; i < len(h.entries) && h.index == nil; i++ {
		if h.entries[i].Key.p == key.p {
			return &h.entries[i].Value
		}
	}
	return nil
}

// RawHasAt reports whether the entry at a position has the unlabelled symbol key.
func (h *Hash) RawHasAt(position int, key Value) bool {
	return uint(position) < uint(len(h.entries)) && h.entries[position].Key.p == key.p
}

// RawValueAt is the value of the entry at a position.
func (h *Hash) RawValueAt(position int) Value { return h.entries[position].Value }

// RawFindField is the position of an unlabelled symbol or string, or -1. It tries the
// position hint first. The key must pass RawIsSimpleKey.
func (h *Hash) RawFindField(in *Interp, key Value, hint int) int {
	if key.RawIs(KindSymbol) || h.ByIdentity() {
		return h.findIdentical(key)
	}
	in.Scanning(key.RawString())
	if uint(hint) < uint(len(h.entries)) {
		if k := h.entries[hint].Key; k.RawIs(KindString) && k.RawString().Equal(key.RawString()) {
			return hint
		}
	}
	position, _ := h.findString(nil, key.RawString())
	return position
}

// RawFindObject is RawFind for an unlabelled object whose hash is the built-in one. It
// reports false if only the method can tell.
func (h *Hash) RawFindObject(in *Interp, key Value) (slot *Value, ok bool) {
	if !key.RawIs(KindObject) || key.RawHeader().label != 0 || h.ByIdentity() || in.identities != nil || !in.answersWith(key, symHash, IntrinsicHash) {
		return nil, false
	}
	if h.index == nil {
		return nil, true
	}
	slots, code := h.index.slots, uint32(scrambled(key))
	for at := code; slots[int(at)&(len(slots)-1)] != 0; at++ {
		if slot := slots[int(at)&(len(slots)-1)]; uint32(slot>>32) == code {
			e := &h.entries[uint32(slot)-1]
			return &e.Value, e.Key == key
		}
	}
	return nil, true
}

// RawTryAdd adds a key that a small, fresh hash lacks and has room for, if that is
// a symbol or a frozen string, and has no label.
func (h *Hash) RawTryAdd(key, value Value) bool {
	n := len(h.entries)
	switch {
	case n == cap(h.entries) || n >= linearEntries || h.index != nil:
		return false
	case key.RawIs(KindSymbol):
		if h.RawFindSymbol(key) != nil {
			return false
		}
	case !key.RawIsPlain(KindString, StringClass) || key.RawHeader().RawWritable():
		return false
	default:
		for i := range h.entries {
			if k := h.entries[i].Key; k.RawIs(KindString) && k.RawString().StartsLike(key.RawString()) && k.RawString().Equal(key.RawString()) {
				return false
			}
		}
	}
	h.entries, h.live = h.entries[:n+1], h.live+1
	h.entries[n] = Entry{key, value}
	return true
}

// Set stores value under key. A new String key is copied and frozen.
func (h *Hash) Set(c *Call, key, value Value) { *h.Slot(c, key) = value }

// Fill is Set for a hash straight from NewHash that nothing else has seen.
func (h *Hash) Fill(c *Call, key, value Value) {
	if !h.RawTryAdd(key, value) {
		h.Set(c, key, value)
	}
}

// Slot is where the value under key is kept, after adding the key with nil if
// it was absent. The pointer is good until the hash next changes.
func (h *Hash) Slot(c *Call, key Value) *Value {
	i, code := h.find(c, key)
	if i < 0 {
		i = h.add(c, key.RawRelabel(0), code)
	}
	return &h.entries[i].Value
}

func (h *Hash) add(c *Call, key Value, code uint32) int {
	if h.flags&flagIterating != 0 {
		c.Raise(RuntimeError, "can't add a new key into hash during iteration")
	}
	if key.RawIs(KindString) && h.flags&flagByIdentity == 0 {
		if s := key.RawString(); s.flags&flagFrozen == 0 && s.class == StringClass {
			s = s.keyCopy(c.in)
			s.flags |= flagFrozen
			key = s.Value()
		} else if s.flags&flagFrozen == 0 {
			h.flags |= flagOpenKeys
		}
	}
	if h.index == nil && !h.isLinearKey(key) {
		code = h.code(c, key) // first, as the script's hash may change the table
	}
	if len(h.entries) == cap(h.entries) {
		h.makeRoom(c)
	}
	if h.index == nil && (len(h.entries) >= linearEntries || !h.isLinearKey(key)) {
		h.buildIndex(c)
		if h.isLinearKey(key) {
			code = h.code(c, key)
		}
	}
	i := len(h.entries)
	h.entries = append(h.entries, Entry{Key: key})
	h.live++
	if h.index != nil {
		h.index.insert(c, code, i, int(h.live))
	}
	return i
}

// makeRoom squeezes out deleted entries if they are many, and otherwise grows.
func (h *Hash) makeRoom(c *Call) {
	if dead := len(h.entries) - int(h.live); dead > 0 && dead >= len(h.entries)/4 {
		h.compact()
		return
	}
	room := max(grown(len(h.entries), entrySize), 4)
	c.Charge((room - cap(h.entries)) * entrySize)
	h.entries = append(allocate[Entry](0, room), h.entries...)
}

func (h *Hash) compact() {
	var moved []uint32
	if h.index != nil {
		moved = make([]uint32, len(h.entries))
	}
	n := 0
	for i, e := range h.entries {
		if !e.Key.IsMissing() {
			if moved != nil {
				moved[i] = uint32(n)
			}
			h.entries[n] = e
			n++
		}
	}
	clear(h.entries[n:])
	h.entries, h.first = h.entries[:n], 0
	if moved != nil {
		h.index.renumber(moved)
	}
}

// Delete removes key and gives its value.
func (h *Hash) Delete(c *Call, key Value) (Value, bool) {
	i, code := h.find(c, key)
	if i < 0 {
		return Value{}, false
	}
	value := h.entries[i].Value
	if h.index != nil {
		h.index.remove(code, i)
	}
	h.drop(i)
	return value, true
}

// SetAt changes the value of the entry just before next, a position that Next
// gave, unless that entry has gone.
func (h *Hash) SetAt(next int, value Value) {
	if h.holds(next - 1) {
		h.entries[next-1].Value = value
	}
}

// DeleteAt removes that entry, even if its key has changed since it was filed.
func (h *Hash) DeleteAt(c *Call, next int) {
	if h.index != nil && h.holds(next-1) {
		// The script's hash method may change the table.
		if code := h.code(c, h.entries[next-1].Key); h.index != nil && !h.index.remove(code, next-1) {
			c.Step(len(h.index.slots) / 64)
			h.index.removeStale(next - 1)
		}
	}
	if h.holds(next - 1) {
		h.drop(next - 1)
	}
}

func (h *Hash) holds(i int) bool { return i < len(h.entries) && !h.entries[i].Key.IsMissing() }

func (h *Hash) drop(i int) {
	h.entries[i] = Entry{Key: Missing}
	h.live--
	for int(h.first) < len(h.entries) && h.entries[h.first].Key.IsMissing() {
		h.first++
	}
}

// Clear removes every entry.
func (h *Hash) Clear() { h.entries, h.index, h.live, h.first = nil, nil, 0, 0 }

// Next is the first entry at or after position at, and the position to ask for
// next. Start from 0. Unlike All, it does not bar new keys meanwhile.
func (h *Hash) Next(at int) (e Entry, next int, ok bool) {
	for i := max(at, int(h.first)); i < len(h.entries); i++ {
		if !h.entries[i].Key.IsMissing() {
			return h.entries[i], i + 1, true
		}
	}
	return Entry{}, 0, false
}

// All is for `for key, value := range h.All`. The loop may run script code,
// which may change and delete entries but not add any.
func (h *Hash) All(yield func(key, value Value) bool) {
	if h.flags&flagIterating == 0 {
		h.flags |= flagIterating
		defer func() { h.flags &^= flagIterating }()
	}
	for i := int(h.first); i < len(h.entries); i++ {
		if e := h.entries[i]; !e.Key.IsMissing() && !yield(e.Key, e.Value) {
			return
		}
	}
}

// Iterating reports whether a loop over All is under way.
func (h *Hash) Iterating() bool { return h.flags&flagIterating != 0 }

// CopyFrom makes h hold the entries of src and compare keys as it does, without
// hashing anything again. The default is not copied.
func (h *Hash) CopyFrom(c *Call, src *Hash) {
	if h == src {
		return
	}
	c.Charge(len(src.entries)*entrySize + src.index.bytes())
	clear(h.entries)
	h.entries = append(h.entries[:0], src.entries...)
	h.index, h.live, h.first = src.index.clone(), src.live, src.first
	h.flags = h.flags&^flagByIdentity | src.flags&(flagByIdentity|flagOpenKeys)
}

// Rehash files every key afresh, merging those that have become equal.
func (h *Hash) Rehash(c *Call) {
	old := h.entries
	h.Clear()
	for _, e := range old {
		if !e.Key.IsMissing() {
			h.Set(c, e.Key, e.Value)
		}
	}
}

// RawFind is where the value under a simple key is kept, or nil. It reads no label.
func (h *Hash) RawFind(in *Interp, key Value) *Value {
	var i int
	if kind := key.RawKind(); kind == KindString && !h.ByIdentity() {
		in.Scanning(key.RawString())
		i, _ = h.findString(nil, key.RawString())
	} else if key.RawLabel() != 0 {
		i = h.findIdentical(key.RawRelabel(0))
	} else {
		i = h.findIdentical(key)
	}
	if i < 0 {
		return nil
	}
	return &h.entries[i].Value
}

// RawIsSimpleKey reports whether looking up key runs no script code, and reads no
// label but its own and the hash's.
func (h *Hash) RawIsSimpleKey(key Value) bool {
	kind := key.RawKind()
	return kind <= KindSymbol && (kind != KindFloat || key.RawFloat() != 0) || kind == KindString && !h.RawHasOpenKeys()
}

// RawHasOpenKeys reports whether finding a string may read a label that is on a
// key and not on the hash.
func (h *Hash) RawHasOpenKeys() bool { return h.flags&flagOpenKeys != 0 }

// ByIdentity reports whether keys are compared by identity.
func (h *Hash) ByIdentity() bool { return h.flags&flagByIdentity != 0 }

// CompareByIdentity makes keys compare by identity from now on.
func (h *Hash) CompareByIdentity(c *Call) {
	h.flags |= flagByIdentity
	h.Rehash(c)
}

// Default is the default value, or the default proc if there is one.
func (h *Hash) Default() (Value, *Proc) {
	if h.defaults == nil {
		return Value{}, nil
	}
	return h.defaults.value, h.defaults.proc
}

// SetDefault sets the default value, or the default proc when that is not nil.
func (h *Hash) SetDefault(value Value, proc *Proc) { h.defaults = &hashDefaults{value, proc} }
