package fs

import (
	"cmp"
	"context"
	"io/fs"
	"strings"

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// Each trip to the effect handler walks the file's path, so bytes go in chunks.
const (
	readChunk  = 256 << 10
	writeChunk = 64 << 10
	// maxOrphan is the largest file that stays usable after its name is removed.
	maxOrphan               = 8 << 20
	ownerMay, ownerMayWrite = 0o600, 0o200
	nullPath                = "/dev/null"
)

// file is the device of an open file. The effect handler has no handles, so it
// is a path and a position.
type file struct {
	path      disk.Path
	id        uint64
	readable  bool
	appends   bool
	position  int
	knownSize int

	ahead   readAhead // from position on
	atEnd   bool      // the last fetch came up short
	sourced bool      // what is ahead has had its label read
	// authored says that all that has been fetched is what the script itself wrote.
	authored bool

	// fetchedTo is where the last fetch ended, and fetchedLast its last bytes.
	fetchedTo   int
	fetchedLast []byte
	// searchedAt is the gate's count of shuffles when the file's start was last looked at.
	searchedAt int64

	behind    []byte // allowed by the gate, and not yet written
	behindAt  int
	replacing replacement

	// lockHolder names this handle to the effect handler, once it has tried for a lock.
	lockHolder string

	// judged is what the gate has already allowed to reach the file.
	judged [2]judgement

	// finalMode is for a new file whose permissions would shut its writer out.
	finalMode    fs.FileMode
	hasFinalMode bool

	// orphan holds the content once the file has lost its name, and spare holds
	// it while that is being tried.
	orphan, spare *stringDevice
	lost          bool

	closed  bool
	release func()
}

type judgement struct {
	made          bool
	data, control gate.Label
}

const forReading, forWriting = 0, 1

// openFile takes an open through the gate. The caller closes the device.
func openFile(c *rt.Call, given string, m mode) *file {
	d := disk.Of(c)
	f := &file{path: d.Resolve(given, !m.noFollow && m.flags&effect.Exclusive == 0)}
	f.readable, f.appends = m.read, m.flags&effect.Append != 0
	var effects []gate.Effect
	if m.read {
		effects = append(effects, d.Effect(f.path, risk.ReadsFiles))
	}
	if m.changes() {
		sniff(c, f.path, m)
		writing := d.Writing(f.path, 0)
		if m.write {
			writing.Payload = streamed("")
		}
		effects = append(effects, writing)
	}
	d.Perform(effects, func() {
		if m.changes() {
			f.create(c, m)
		} else {
			f.fetch(c, "rb_sysopen")
		}
	})
	opened := judgement{made: true, control: c.Interp().Gate.Control()}
	f.judged = [2]judgement{opened, opened}

	in, handler, ctx, untrack := c.Interp(), c.Effects(), context.WithoutCancel(c.Context()), d.Track(f)
	uncount := c.OpenHandle(func() {
		untrack()
		_ = f.finish(ctx, in, handler) // the script has ended, so there is nobody to tell
	})
	f.release = func() { untrack(); uncount() }
	return f
}

// openDevice is openFile, but for the null device, which is no file at all.
func openDevice(c *rt.Call, given string, m mode) device {
	if given == nullPath {
		return nullDevice{}
	}
	return openFile(c, given, m)
}

func (f *file) create(c *rt.Call, m mode) {
	d, op := disk.Of(c), effect.FileOp{Op: effect.Write, Flags: m.flags, Mode: m.permissions}
	holdsBack := m.write && m.flags&(effect.Replace|effect.Append) == effect.Replace && !c.FirstRelease()
	if holdsBack {
		op.Flags &^= effect.Replace
	}
	if m.write && m.permissions&ownerMay != ownerMay {
		_, err := d.Try(effect.FileOp{Op: effect.Stat, Path: f.path.Name})
		op.Mode, f.hasFinalMode = op.Mode|ownerMay, err != nil
	}
	info := d.Do("rb_sysopen", f.path, op).Info
	f.id, f.knownSize, f.finalMode = info.ID, int(info.Size), info.Mode.Perm()&m.permissions
	if holdsBack && info.Size > 0 {
		f.knownSize, f.replacing = 0, replacement{pending: true, inRescue: c.Interp().Refusing()}
	}
	if f.appends && !m.read {
		f.position = f.knownSize
	}
}

// streamed shows a person what is about to be written to an open file, and that an answer covers more.
func streamed(text string) func() map[string]any {
	return func() map[string]any {
		shown := map[string]any{"later content": "whatever the script goes on to write to the open file, from the origins shown"}
		if text != "" {
			shown["content"] = strings.Clone(text)
		}
		return shown
	}
}

// judge goes back to the gate only when new labels reach the file, or it moved. Shown is
// what is being written, if anything, as a person may see it.
func (f *file) judge(c *rt.Call, use int, shown string, carried gate.Label, body func()) {
	in, last := c.Interp(), &f.judged[use]
	c.CheckGate(in.Live())
	if last.made && in.Labels.Covers(last.data, in.Labels.Join(c.Total(), carried)) && last.control == in.Gate.Control() {
		body()
		return
	}
	if c.Method().Native.Profile == nil {
		c.Raise(rt.TypeError, "%s cannot be used on a file: call File's own method", c.Method().Native.Name)
	}
	d, data := disk.Of(c), in.Labels.Join(c.Total(), carried)
	e := d.Effect(f.path, risk.ReadsFiles)
	if use == forWriting {
		e = d.Writing(f.path, carried)
		e.Payload = streamed(shown)
	}
	d.Perform([]gate.Effect{e}, body)
	*last = judgement{true, in.Labels.Join(last.data, data), in.Gate.Control()}
}

func (f *file) stale(c *rt.Call) {
	disk.Raise(c, &effect.Error{Code: effect.ESTALE, Detail: "it was removed or replaced while open"}, "", f.path.Given)
}

func (f *file) fetch(c *rt.Call, where string) {
	offset := f.position + len(f.ahead.text())
	op := effect.FileOp{Op: effect.Read, Path: f.path.Name, Offset: int64(max(offset, 0)), Size: readChunk}
	result, err := disk.Of(c).Try(op)
	if effect.CodeOf(err) == effect.EISDIR {
		where = "io_fread"
	}
	if err != nil {
		disk.Raise(c, err, where, f.path.Given)
	}
	if f.id != 0 && result.Info.ID != f.id {
		f.stale(c)
	}
	f.id, f.knownSize, f.atEnd, f.sourced = result.Info.ID, int(result.Info.Size), len(result.Data) < readChunk, false
	f.noteContent(c, max(offset, 0), result.Data)
	f.ahead.add(c, result.Data)
}

// source gives the call the file's label, which is no news to the gate.
func (f *file) source(c *rt.Call) { f.sourceAs(c, f.label(c)) }

func (f *file) label(c *rt.Call) gate.Label {
	return disk.Of(c).ContentLabel(f.path, f.authored && !f.lost)
}

func (f *file) sourceAs(c *rt.Call, l gate.Label) {
	in, last := c.Interp(), &f.judged[forReading]
	known := in.Labels.Covers(last.data, c.Total())
	c.AddLabel(l)
	if known {
		last.data = in.Labels.Join(last.data, c.Total())
	}
}

// detached is the file's content if it has lost its name, or else nil.
func (f *file) detached(c *rt.Call) *stringDevice {
	if f.lost && f.orphan == nil {
		f.stale(c)
	}
	if f.orphan != nil {
		f.orphan.position = max(f.position, 0)
	}
	return f.orphan
}

func (f *file) peek(c *rt.Call, n int) string {
	if orphan := f.detached(c); orphan != nil {
		f.source(c)
		return orphan.peek(c, n)
	}
	if len(f.ahead.text()) < n {
		if f.atEnd {
			f.atEnd = false // the file may grow before the next try
		} else {
			f.judge(c, forReading, "", 0, func() { f.fetch(c, "io_fread") })
		}
	}
	if !f.sourced {
		f.source(c)
		f.sourced = true
	}
	return f.ahead.text()
}

func (f *file) skip(n int) {
	f.position += n
	if f.orphan == nil {
		f.ahead.skip(n)
	}
}

func (f *file) unread(c *rt.Call, text string) {
	if orphan := f.detached(c); orphan != nil {
		orphan.unread(c, text)
		f.position = orphan.position
		return
	}
	f.position -= len(text)
	f.ahead.unread(c, text)
}

func (f *file) forget() { f.ahead, f.atEnd, f.sourced = readAhead{}, false, false }

func (f *file) seek(position int) {
	f.forget()
	f.position = position
}

func (f *file) tell(c *rt.Call) int {
	if f.appends {
		c.SourceOfMetadata(f.path.Subject())
	}
	return max(f.position, 0)
}

func (f *file) stat(c *rt.Call) effect.Info {
	c.SourceOfMetadata(f.path.Subject())
	if orphan := f.detached(c); orphan != nil {
		return effect.Info{Mode: ownerMay, Size: int64(orphan.size(c)), ModTime: c.Effects().Now()}
	}
	return disk.Of(c).Stat("", f.path)
}

func (f *file) size(c *rt.Call) int { return int(f.stat(c).Size) }

func (f *file) write(c *rt.Call, text string) { f.writeCarrying(c, text, text, 0) }

// writeCarrying writes text that holds the sealed data labelled carried, which shown withholds.
func (f *file) writeCarrying(c *rt.Call, text, shown string, carried gate.Label) {
	if orphan := f.detached(c); orphan != nil {
		orphan.write(c, text)
		f.position = orphan.position
		return
	}
	if f.appends && f.readable && len(f.behind) == 0 {
		f.position = f.size(c)
	}
	refused := f.replacing.refused
	f.replacing.refused = true // unless the gate lets the next lines run
	f.judge(c, forWriting, shown, carried, func() {
		f.replacing.refused, f.replacing.inRescue = refused, c.Interp().Refusing()
		for _, h := range disk.Of(c).Handles() {
			if other := h.(*file); other.path.Name == f.path.Name {
				other.forget()
				if other != f {
					other.Flush(c)
				}
			}
		}
		if f.position = max(f.position, 0); f.position != f.behindAt+len(f.behind) {
			f.Flush(c)
		}
		for text != "" {
			if len(f.behind) == 0 {
				f.behindAt = f.position
			}
			room := writeChunk
			if f.replacing.pending {
				room = maxHeldBack
				c.Charge(min(len(text), room))
			}
			n := min(len(text), room-len(f.behind))
			f.behind, f.position, text = append(f.behind, text[:n]...), f.position+n, text[n:]
			if len(f.behind) == room {
				c.Step(1)
				f.Flush(c)
			}
		}
	})
}

func (f *file) writeBehind(ctx context.Context, in *rt.Interp, handler effect.Handler) error {
	if len(f.behind) == 0 && !f.replacing.pending {
		return nil
	}
	op := effect.FileOp{Op: effect.Write, Path: f.path.Name, Offset: int64(f.behindAt), Data: f.behind}
	if f.appends {
		op.Flags, op.Offset = effect.Append, 0
	}
	f.behind = f.behind[:0]
	if f.replacing.pending {
		op.Flags, f.replacing, f.behind = effect.Replace, replacement{}, nil
	}
	result, err := handler.File(ctx, op)
	if err == nil {
		in.Gate.NoteAuthored(op.Path, op.Data, result.Info.Size)
	}
	return err
}

// Flush implements [disk.Handle].
func (f *file) Flush(c *rt.Call) {
	if len(f.behind) > 0 || f.replacing.pending {
		c.CheckLive()
	}
	if err := f.writeBehind(c.Context(), c.Interp(), c.Effects()); err != nil {
		disk.Raise(c, err, "io_write", f.path.Given)
	}
}

// Changing implements [disk.Handle].
func (f *file) Changing(c *rt.Call, name string, unlinks bool) {
	f.spare = nil
	if name != f.path.Name || f.lost {
		return
	}
	f.forget()
	if !unlinks {
		return
	}
	var content []byte
	if f.readable {
		result, err := disk.Of(c).Try(effect.FileOp{Op: effect.Read, Path: name, Size: maxOrphan + 1})
		if err != nil || len(result.Data) > maxOrphan {
			return
		}
		content = result.Data
	}
	f.spare = &stringDevice{text: c.NewStringBytes(content, rt.Binary), appends: f.appends}
}

// Changed implements [disk.Handle].
func (f *file) Changed(op effect.FileOp) {
	switch name := f.path.Name; {
	case f.lost:
	case op.Op == effect.Rename && subject.Within(name, op.Path):
		f.path.Name, f.judged = op.Target+name[len(op.Path):], [2]judgement{}
	case op.Op == effect.Rename && name == op.Target, op.Op == effect.Remove && name == op.Path:
		f.lost, f.orphan, f.hasFinalMode = true, f.spare, false
	case op.Op == effect.Chmod && name == op.Path:
		f.hasFinalMode = false
	}
	f.spare = nil
}

func (f *file) finish(ctx context.Context, in *rt.Interp, handler effect.Handler) error {
	if f.cutShort(in) {
		f.behind, f.replacing = nil, replacement{}
	}
	err := f.writeBehind(ctx, in, handler)
	if err == nil && f.hasFinalMode {
		_, err = handler.File(ctx, effect.FileOp{Op: effect.Chmod, Path: f.path.Name, Mode: f.finalMode})
	}
	f.closed, f.behind, f.orphan, f.ahead = true, nil, nil, readAhead{}
	return cmp.Or(err, f.unlock(ctx, handler))
}

func (f *file) close(c *rt.Call) {
	if f.closed {
		return
	}
	f.release()
	if err := f.finish(context.WithoutCancel(c.Context()), c.Interp(), c.Effects()); err != nil {
		disk.Raise(c, err, "fptr_finalize_flush", f.path.Given)
	}
}

// nullDevice is File::NULL.
type nullDevice struct{}

func (nullDevice) peek(*rt.Call, int) string { return "" }
func (nullDevice) skip(int)                  {}
func (nullDevice) unread(*rt.Call, string)   {}
func (nullDevice) write(*rt.Call, string)    {}
