//go:build unix

package history

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"sort"
	"strings"
)

const (
	// An index is a header, 256 running counts, and then tables of ids, checksums, offsets and large offsets.
	indexHeader = "\xfftOc\x00\x00\x00\x02"
	idsStart    = int64(len(indexHeader) + 256*4)
	// maxDepth is git's own bound on a chain of deltas.
	maxDepth = 4095
	// maxRecent bounds the bytes of objects that are kept as the likely bases of the next.
	maxRecent = 32 << 20
)

// A pack is many objects in one file, with an index beside it.
type pack struct {
	file, indexFile *os.File
	// index is indexFile, or its content once all of it is needed.
	index           io.ReaderAt
	size, indexSize int64
	count, idSize   int64
	// entries are in the order of the file, once they are needed.
	entries []entry

	z           *inflater
	recent      map[int64]object
	recentBytes int
}

type entry struct {
	id string
	at int64
}

// A header starts an entry. Data is where its compressed bytes are, and base is a delta's.
type header struct {
	kind             kind
	size, data, base int64
}

func openPack(name string, idSize int, z *inflater) (_ *pack, err error) {
	p := &pack{idSize: int64(idSize), z: z, recent: map[int64]object{}}
	if p.file, p.size, err = openRegular(name); err != nil {
		return nil, err
	}
	if p.indexFile, p.indexSize, err = openRegular(strings.TrimSuffix(name, ".pack") + ".idx"); err != nil {
		return nil, errors.Join(err, p.file.Close())
	}
	p.index = p.indexFile
	p.count = number(p.index, idsStart-4)
	// An index that leaves objects out would hide them from the survey, and so would a wrong size of id.
	least := idsStart + p.count*(p.idSize+8) + 2*p.idSize
	if string(bytesAt(p.index, 0, int64(len(indexHeader)))) != indexHeader || p.count != number(p.file, 8) || p.indexSize < least || p.indexSize > least+8*p.count {
		p.close()
		return nil, errDamaged
	}
	return p, nil
}

func (p *pack) close() { _, _ = p.file.Close(), p.indexFile.Close() }

// bytesAt returns zeros for what cannot be read.
func bytesAt(file io.ReaderAt, at, size int64) []byte {
	b := make([]byte, size)
	_, _ = file.ReadAt(b, at)
	return b
}

func number(file io.ReaderAt, at int64) int64 {
	return int64(binary.BigEndian.Uint32(bytesAt(file, at, 4)))
}

func (p *pack) id(i int64) string { return string(bytesAt(p.index, idsStart+i*p.idSize, p.idSize)) }

func (p *pack) offset(i int64) int64 {
	const large = 1 << 31
	offsets := idsStart + p.count*(p.idSize+4)
	at := number(p.index, offsets+4*i)
	if at >= large {
		return int64(binary.BigEndian.Uint64(bytesAt(p.index, offsets+4*p.count+8*(at-large), 8)))
	}
	return at
}

// find returns where an object's entry starts.
func (p *pack) find(id string) (at int64, ok bool) {
	counts := int64(len(indexHeader)) + 4*int64(id[0])
	from, to := int64(0), min(number(p.index, counts), p.count)
	if id[0] > 0 {
		from = number(p.index, counts-4)
	}
	i, ok := sort.Find(int(to-from), func(i int) int { return strings.Compare(id, p.id(from+int64(i))) })
	if !ok {
		return 0, false
	}
	return p.offset(from + int64(i)), true
}

func (p *pack) list() []entry {
	if p.entries == nil {
		p.index = bytes.NewReader(bytesAt(p.indexFile, 0, min(p.indexSize, idsStart+p.count*(p.idSize+16))))
		p.entries = make([]entry, p.count)
		for i := range p.count {
			p.entries[i] = entry{p.id(i), p.offset(i)}
		}
		slices.SortFunc(p.entries, func(a, b entry) int { return cmp.Compare(a.at, b.at) })
	}
	return p.entries
}

// place returns the position in list of the entry at an offset.
func (p *pack) place(at int64) (int, bool) {
	return slices.BinarySearchFunc(p.list(), at, func(e entry, at int64) int { return cmp.Compare(e.at, at) })
}

// dataAt returns the compressed bytes of an entry.
func (p *pack) dataAt(at int64) (Span, error) {
	h, err := p.header(at)
	end := p.size - p.idSize // the file ends with a checksum
	if next, _ := p.place(at + 1); next < len(p.entries) {
		end = p.entries[next].at
	}
	return Span{h.data, end}, err
}

func (p *pack) header(at int64) (h header, err error) {
	const longest = 64
	rest := bytes.NewBuffer(bytesAt(p.file, at, longest))
	first, _ := rest.ReadByte()
	h.kind, h.size = kind(first>>4&7), int64(first&15)
	if first >= 0x80 {
		var more uint64
		more, err = binary.ReadUvarint(rest)
		h.size |= int64(more) << 4
	}
	found := true
	switch {
	case err != nil:
	case h.kind == offsetDelta:
		h.base, err = readOffset(rest)
		h.base = at - h.base
	case h.kind == idDelta:
		h.base, found = p.find(string(rest.Next(int(p.idSize))))
	}
	if h.data = at + longest - int64(rest.Len()); err != nil || !found || h.kind == 0 || h.kind > tag && h.base <= 0 {
		return h, errDamaged
	}
	return h, nil
}

// stored returns up to limit bytes of an entry as it is stored, which may be as a delta.
func (p *pack) stored(h header, limit int64) ([]byte, error) {
	if err := p.z.start(p.file, h.data); err != nil {
		return nil, err
	}
	return p.z.read(min(h.size, limit))
}

func (p *pack) object(at int64, depth int) (o object, err error) {
	if o, ok := p.recent[at]; ok {
		return o, nil
	}
	h, err := p.header(at)
	if err != nil || depth > maxDepth {
		return o, errDamaged
	}
	var base object
	if o.kind = h.kind; h.base != 0 {
		if base, err = p.object(h.base, depth+1); err != nil {
			return o, err
		}
	}
	if o.data, err = p.stored(h, h.size); err == nil && h.base != 0 {
		o.kind = base.kind
		o.data, err = patch(base.data, o.data)
	}
	if err != nil {
		return o, err
	}
	if p.recentBytes += len(o.data); p.recentBytes > maxRecent {
		clear(p.recent)
		p.recentBytes = len(o.data)
	}
	p.recent[at] = o
	return o, nil
}

// A link is an entry's header, and the position of its base's, or -1.
type link struct {
	header
	parent int
}

// links returns the headers of all entries, in the order of list. A delta's has its base's kind.
func (p *pack) links() ([]link, error) {
	links := make([]link, len(p.list()))
	for i, e := range p.entries {
		h, err := p.header(e.at)
		parent, found := p.place(h.base)
		if h.base == 0 {
			parent, found = -1, true
		}
		if err != nil || !found {
			return nil, errDamaged
		}
		links[i] = link{h, parent}
	}
	for i := range links {
		root := i
		for depth := 0; links[root].parent >= 0; depth++ {
			if root = links[root].parent; depth > maxDepth {
				return nil, errDamaged
			}
		}
		links[i].kind = links[root].kind
	}
	return links, nil
}
