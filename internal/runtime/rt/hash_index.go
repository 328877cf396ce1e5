package rt

import (
	"hash/maphash"
	"math/bits"
	"slices"
)

// hashIndex is an open-addressed table, at most half full. A slot holds a key's
// code above its entry's position plus one, so growing never hashes again.
type hashIndex struct{ slots []uint64 }

var hashSeed = maphash.MakeSeed()

// Mix folds x into the running hash h.
func Mix(h, x uint64) uint64 {
	hi, lo := bits.Mul64(h^0x9e3779b97f4a7c15, x^0xd1b54a32d192ed03)
	return hi ^ lo
}

// HashText hashes bytes.
func HashText(text string) uint64 { return maphash.String(hashSeed, text) }

// identityHash hashes an unlabelled value. Go's heap does not move.
func identityHash(v Value) uint64 { return Mix(uint64(uintptr(v.p)), v.n) }

// isLinearKey is false for a string that can still change, which must be found by
// the text it was filed under.
func (h *Hash) isLinearKey(key Value) bool {
	k := key.RawKind()
	return k <= KindSymbol || k == KindString && !key.RawHeader().RawWritable() || h.flags&flagByIdentity != 0
}

func (h *Hash) code(c *Call, key Value) uint32 {
	switch kind := c.Kind(key); {
	case h.flags&flagByIdentity != 0 || kind <= KindSymbol:
		return uint32(identityHash(key.RawRelabel(0)))
	case kind == KindString:
		return uint32(HashText(c.String(key).view()))
	}
	return uint32(c.HashOf(key))
}

// find gives the position of key, or -1, and its code if there is an index.
func (h *Hash) find(c *Call, key Value) (int, uint32) {
	kind := c.Kind(key)
	if key.RawLabel() != 0 {
		key = key.RawRelabel(0)
	}
	if kind == KindString {
		c.read(key.RawHeader().label)
	}
	switch {
	case kind == KindFloat && key.RawFloat() == 0 && h.flags&flagByIdentity == 0: // 0.0 and -0.0 are one key
		return max(h.findIdentical(key), h.findIdentical(Float(-key.RawFloat()))), uint32(identityHash(key))
	case kind <= KindSymbol || h.flags&flagByIdentity != 0:
		return h.findIdentical(key), uint32(identityHash(key))
	case kind == KindString:
		c.in.Scanning(key.RawString())
		return h.findString(c, key.RawString())
	case h.index == nil:
		return -1, 0
	}
	code := uint32(c.HashOf(key))
	// The script's eql? may change the table, so every probe looks at it afresh.
	for at := code; h.index != nil; at++ {
		slot := h.index.slots[int(at)&(len(h.index.slots)-1)]
		if slot == 0 {
			break
		}
		if i := int(uint32(slot)) - 1; uint32(slot>>32) == code && c.Eql(key, h.entries[i].Key) {
			if i >= len(h.entries) || h.entries[i].Key.IsMissing() {
				break
			}
			return i, code
		}
	}
	return -1, code
}

func (h *Hash) findIdentical(key Value) int {
	if h.index == nil {
		for i := range h.entries {
			if h.entries[i].Key == key {
				return i
			}
		}
		return -1
	}
	slots, code := h.index.slots, uint32(identityHash(key))
	for at := code; ; at++ {
		slot := slots[int(at)&(len(slots)-1)]
		if slot == 0 {
			return -1
		}
		if i := int(uint32(slot)) - 1; uint32(slot>>32) == code && h.entries[i].Key == key {
			return i
		}
	}
}

func (h *Hash) findString(c *Call, key *String) (int, uint32) {
	if h.index == nil {
		for i := range h.entries {
			if k := h.entries[i].Key; k.RawIs(KindString) && k.RawString().StartsLike(key) && key.Equal(k.RawString()) {
				return i, 0
			}
		}
		return -1, 0
	}
	slots, code := h.index.slots, uint32(HashText(key.view()))
	for at := code; ; at++ {
		slot := slots[int(at)&(len(slots)-1)]
		if slot == 0 {
			return -1, code
		}
		i := int(uint32(slot)) - 1
		if uint32(slot>>32) == code {
			if k := h.entries[i].Key; k.RawIs(KindString) {
				if h.RawHasOpenKeys() {
					c.read(k.RawHeader().label)
				}
				if key.Equal(k.RawString()) {
					return i, code
				}
			}
		}
	}
}

// buildIndex indexes a linear hash, whose keys hash without running script code.
func (h *Hash) buildIndex(c *Call) {
	h.newIndex(c)
	for i, e := range h.entries {
		if !e.Key.IsMissing() {
			h.index.place(uint64(h.code(c, e.Key))<<32 | uint64(i+1))
		}
	}
}

// newIndex gives the hash an empty index with room for all its entries.
func (h *Hash) newIndex(c *Call) {
	size := 1 << bits.Len(uint(2*max(cap(h.entries), 4)-1))
	c.Charge(8 * size)
	h.index = &hashIndex{slots: make([]uint64, size)}
}

func (x *hashIndex) insert(c *Call, code uint32, position, live int) {
	if old := x.slots; 2*live > len(old) {
		c.Charge(8 * len(old))
		x.slots = allocate[uint64](2*len(old), 2*len(old))
		for _, slot := range old {
			if slot != 0 {
				x.place(slot)
			}
		}
	}
	x.place(uint64(code)<<32 | uint64(position+1))
}

func (x *hashIndex) place(slot uint64) {
	mask := len(x.slots) - 1
	at := int(slot>>32) & mask
	for x.slots[at] != 0 {
		at = (at + 1) & mask
	}
	x.slots[at] = slot
}

// remove closes the gap behind it, so that no tombstones lengthen later probes.
// It reports whether position was filed under code.
func (x *hashIndex) remove(code uint32, position int) bool {
	mask := len(x.slots) - 1
	gap := int(code) & mask
	for int(uint32(x.slots[gap])) != position+1 {
		if x.slots[gap] == 0 {
			return false
		}
		gap = (gap + 1) & mask
	}
	for at := (gap + 1) & mask; x.slots[at] != 0; at = (at + 1) & mask {
		if home := int(x.slots[at]>>32) & mask; (at-home)&mask >= (at-gap)&mask {
			x.slots[gap], gap = x.slots[at], at
		}
	}
	x.slots[gap] = 0
	return true
}

// removeStale is remove when the code is no longer known.
func (x *hashIndex) removeStale(position int) {
	if at := slices.IndexFunc(x.slots, func(slot uint64) bool { return int(uint32(slot)) == position+1 }); at >= 0 {
		x.remove(uint32(x.slots[at]>>32), position)
	}
}

func (x *hashIndex) renumber(moved []uint32) {
	for at, slot := range x.slots {
		if slot != 0 {
			x.slots[at] = slot>>32<<32 | uint64(moved[uint32(slot)-1]+1)
		}
	}
}

func (x *hashIndex) clone() *hashIndex {
	if x == nil {
		return nil
	}
	return &hashIndex{slices.Clone(x.slots)}
}

func (x *hashIndex) bytes() int {
	if x == nil {
		return 0
	}
	return 8 * len(x.slots)
}
