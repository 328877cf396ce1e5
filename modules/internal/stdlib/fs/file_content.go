package fs

import (
	"github.com/adjutant/adjutant/internal/gate/archive"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/vm/effect"
)

// What a file holds can make it a secret, so the gate sees its bytes before the script does.

// keyLookBack is how far before a seek's target a key may start and still reach past it.
const keyLookBack = 16 << 10

// noteContent tells the gate of bytes that have been fetched from an offset, with those
// just before them, in which a key may have started.
func (f *file) noteContent(c *rt.Call, offset int, data []byte) {
	g := c.Interp().Gate
	if !g.SeesContent() {
		return
	}
	if offset == 0 || len(data) > 0 {
		f.authored = offset == 0 && g.Authored(f.path.Name, data)
	}
	if f.authored {
		return
	}
	if offset == 0 {
		noteArchive(c, f.path, data)
	} else if f.searchedAt != g.Shuffles() {
		noteArchive(c, f.path, readAt(c, f.path, 0, archive.HeadBytes))
	}
	f.searchedAt = g.Shuffles()
	if offset > 0 && offset != f.fetchedTo {
		from := max(offset-keyLookBack, 0)
		f.fetchedLast = readAt(c, f.path, from, offset-from)
	}
	if offset > 0 {
		g.NoteContent(f.path.Name, append(f.fetchedLast, data[:min(len(data), rules.KeyOverlap)]...), false)
	}
	g.NoteContent(f.path.Name, data, offset == 0 && len(data) < readChunk)
	f.fetchedTo, f.fetchedLast = offset+len(data), append(f.fetchedLast[:0], data[max(len(data)-rules.KeyOverlap, 0):]...)
}

// readAt returns some of a file's bytes, or none if it cannot be read.
func readAt(c *rt.Call, p disk.Path, offset, size int) []byte {
	read, _ := disk.Of(c).Try(effect.FileOp{Op: effect.Read, Path: p.Name, Offset: int64(offset), Size: int64(size)})
	return read.Data
}

// noteArchive has the gate search a file that starts with head, if it is an archive.
func noteArchive(c *rt.Call, p disk.Path, head []byte) {
	c.Interp().Gate.NoteArchive(c.Context(), p.Name, head, func(offset int) []byte { return readAt(c, p, offset, readChunk) })
	c.CheckLive()
}

// sniff looks inside a file that is about to be changed in place. Otherwise a script could
// overwrite the first line of a key, or cut off its end, and then read the rest.
func sniff(c *rt.Call, p disk.Path, m mode) {
	d, g := disk.Of(c), c.Interp().Gate
	if m.flags&(effect.Replace|effect.Exclusive) != 0 || !m.read && m.flags&effect.Append != 0 || !g.SeesContent() || !d.Visible(p) {
		return
	}
	switch head, err := d.Try(effect.FileOp{Op: effect.Read, Path: p.Name, Size: readChunk}); {
	case effect.CodeOf(err) == effect.EACCES:
		// The script may have taken away the right to read it, and can give that back.
		if info, _ := d.Probe(p); info.Size > 0 && info.Mode&ownerMay == ownerMayWrite && !g.Cleared(p.Name) {
			g.NoteSecretContent(p.Name)
		}
	case err == nil && !g.Authored(p.Name, head.Data):
		g.NoteContent(p.Name, head.Data, false)
		noteArchive(c, p, head.Data)
	}
}

// beforeCopy is told of the start of a file that is being copied. The copy may land in a file that is
// already open, and has been judged on what it held before.
func beforeCopy(c *rt.Call, from, to disk.Path, head []byte) {
	g := c.Interp().Gate
	g.NoteShuffle(to.Name)
	if !g.Cleared(from.Name) && archive.MayHoldSecret(head) {
		c.Settle(rt.RunsProgram)
		g.NoteShuffle("") // the file may have other names
	}
}

// beforeRename waits for other threads' programs if a file that is to get a new name may hold a secret.
// A program reads what is at the name of a file that it made, without being judged.
func beforeRename(c *rt.Call, from disk.Path) {
	if g := c.Interp().Gate; !c.HasThreads() || !g.SeesContent() {
		return
	}
	head, err := disk.Of(c).Try(effect.FileOp{Op: effect.Read, Path: from.Name, Size: readChunk})
	if err != nil || archive.MayHoldSecret(head.Data) { // a folder may hold anything
		c.Settle(rt.RunsProgram)
	}
}
