package effects

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"math"
	"path"
	"slices"
	"time"

	"github.com/adjutant/adjutant/vm/effect"
)

// maxVersionBytes is the largest file whose content a Change holds, and
// maxChangeBytes the most that all of them do: more than anyone reads as a diff.
const maxVersionBytes, maxChangeBytes = 1 << 20, 64 << 20

// Overlay is a copy-on-write view of another handler. It reads its own writes,
// which stay in memory, up to 256 MiB. It refuses programs, and requests other
// than GET and HEAD. Everything else is passed on.
type Overlay struct {
	effect.Handler
	files   Memory
	touched map[string]bool
	temps   []string
}

// NewOverlay gives a view of base in which nothing has changed yet. Every change
// is dated now, so that making the same ones again gives the same view.
func NewOverlay(base effect.Handler, now time.Time) *Overlay {
	o := &Overlay{Handler: base, touched: map[string]bool{}}
	process := base.Process()
	o.files.Start, o.files.superuser, o.files.uid, o.files.gid = now, process.Superuser, process.UID, process.GID
	o.files.base, o.files.lastID = base, 1<<62 // clear of the base's numbers
	o.files.root = &node{mode: fs.ModeDir | 0o755, children: map[string]*node{}, below: &below{path: "/", size: folderSize}}
	return o
}

func irreversible() error {
	return &effect.Error{Code: effect.EPERM, Detail: "it could not be undone, so a rehearsal does not do it"}
}

// HTTP implements [effect.Handler].
func (o *Overlay) HTTP(ctx context.Context, req effect.Request) (effect.Response, error) {
	if req.Method != "GET" && req.Method != "HEAD" {
		return effect.Response{}, cmp.Or(ctx.Err(), irreversible())
	}
	return o.Handler.HTTP(ctx, req)
}

// Run implements [effect.Handler].
func (o *Overlay) Run(ctx context.Context, _ effect.Command) (effect.Exit, error) {
	return effect.Exit{}, cmp.Or(ctx.Err(), irreversible())
}

// File implements [effect.Handler].
func (o *Overlay) File(ctx context.Context, op effect.FileOp) (result effect.FileResult, err error) {
	if err := ctx.Err(); err != nil {
		return result, err
	}
	o.files.mu.Lock()
	defer o.files.mu.Unlock()
	if op.Op == effect.TempDir { // the base keeps the name for it, and the folder stays empty
		if result, err = o.Handler.File(ctx, op); err == nil {
			o.temps = append(o.temps, result.Path)
		}
		return result, err
	}
	if !op.Op.Changes() || op.Op == effect.Label {
		return o.files.file(op)
	}
	if result, err = o.files.file(op); err != nil {
		return result, err
	}
	o.touched[op.Path] = true
	if op.Op == effect.Link { // a change under either name will show under both
		o.touched[op.Target] = true
	}
	if op.Op == effect.Rename {
		for pending := []string{""}; len(pending) > 0; pending = pending[1:] {
			o.touched[op.Path+pending[0]], o.touched[op.Target+pending[0]] = true, true
			listing, _ := o.files.file(effect.FileOp{Op: effect.List, Path: op.Target + pending[0]})
			for _, e := range listing.Entries {
				pending = append(pending, pending[0]+"/"+e.Name)
			}
		}
	}
	return result, nil
}

// Change is one path that an [Overlay] has written to, made or removed.
type Change struct {
	Path string
	// Before and After are nil where there is nothing at the path.
	Before, After *Version
}

// Version is a file, a folder or a link at one time.
type Version struct {
	Info effect.Info
	// Data is a file's content or a link's text, if Whole. It is left out of a
	// file that is over 1 MiB or cannot be read.
	Data  []byte
	Whole bool
	// From is the path in the base that some of the content came from, if any.
	From string
}

// Changes lists how the view differs from its base, in order of path. It leaves
// out temporary folders.
func (o *Overlay) Changes() []Change {
	o.files.mu.Lock()
	defer o.files.mu.Unlock()
	var changes []Change
	room := int64(maxChangeBytes)
	for _, p := range slices.Sorted(maps.Keys(o.touched)) {
		if slices.ContainsFunc(o.temps, func(dir string) bool { return p == dir || within(p, dir) }) {
			continue
		}
		c := Change{p, version(o.files.ask, p, &room), version(o.files.file, p, &room)}
		if c.Before != nil {
			c.Before.From = p
		}
		if at, _ := o.files.find(p); c.After != nil && at.node != nil && at.node.below != nil {
			c.After.From = at.node.below.path
		}
		if c.Before != nil || c.After != nil {
			changes = append(changes, c)
		}
	}
	return changes
}

func version(file func(effect.FileOp) (effect.FileResult, error), p string, room *int64) *Version {
	stat, err := file(effect.FileOp{Op: effect.Stat, Path: p})
	if err != nil {
		return nil
	}
	v := &Version{Info: stat.Info, Whole: stat.Info.Mode.IsDir()}
	if mode := v.Info.Mode; mode&fs.ModeSymlink != 0 {
		link, err := file(effect.FileOp{Op: effect.ReadLink, Path: p})
		v.Data, v.Whole = []byte(link.Path), err == nil
	} else if mode.IsRegular() && v.Info.Size <= min(maxVersionBytes, *room) {
		read, err := file(effect.FileOp{Op: effect.Read, Path: p, Size: v.Info.Size})
		v.Data, v.Whole, *room = read.Data, err == nil, *room-v.Info.Size
	}
	return v
}

// below ties a node to a file of an overlay's base, which is fetched on need.
type below struct {
	path string
	size int64
	// fetched says that the node has all its data or children, and asked names the
	// children that have been looked for until then.
	fetched bool
	asked   map[string]bool
}

func (n *node) remote() bool { return n != nil && n.below != nil && !n.below.fetched }

func (m *Memory) ask(op effect.FileOp) (effect.FileResult, error) {
	return m.base.File(context.Background(), op)
}

// child gives what is in a folder under a name, or nil.
func (m *Memory) child(dir *node, name string) (*node, error) {
	if !dir.remote() || dir.below.asked[name] {
		return dir.children[name], nil
	}
	p := path.Join(dir.below.path, name)
	if root, _ := splitPath(name + "/"); dir == m.root && root != "" && root != "/" {
		p = root // a Windows volume
	}
	stat, err := m.ask(effect.FileOp{Op: effect.Stat, Path: p})
	if err == nil {
		info := stat.Info
		n := &node{id: info.ID, mode: info.Mode, changed: info.ModTime, unguarded: m.superuser, below: &below{path: p, size: info.Size}}
		n.accessed, n.altered, n.born = info.AccessTime, info.ChangeTime, info.BirthTime
		n.twins, n.device, n.uid, n.gid = max(info.Links-1, 0), info.Device, info.UID, info.GID
		dir.children[name] = n
		if info.Mode.IsDir() {
			n.children = map[string]*node{}
		}
	} else if effect.CodeOf(err) != effect.ENOENT {
		return nil, err
	}
	if dir.below.asked == nil {
		dir.below.asked = map[string]bool{}
	}
	dir.below.asked[name] = true
	return dir.children[name], nil
}

// fetch copies a node's data or children from the base.
func (m *Memory) fetch(n *node) error {
	if !n.remote() {
		return nil
	}
	op := effect.FileOp{Op: effect.Read, Path: n.below.path, Size: math.MaxInt64}
	switch {
	case n.mode.IsDir():
		op.Op = effect.List
	case n.mode&fs.ModeSymlink != 0:
		op.Op = effect.ReadLink
	case n.below.size > defaultDisk-m.used:
		return failure(effect.ENOSPC)
	}
	result, err := m.ask(op)
	for i := 0; i < len(result.Entries) && err == nil; i++ {
		_, err = m.child(n, result.Entries[i].Name)
	}
	if err != nil {
		return err
	}
	n.data, n.below.fetched, n.below.asked = append(result.Data, result.Path...), true, nil
	m.used += int64(len(n.data))
	return nil
}

// lookBelow is look for a node that the base still holds. A file is read from
// there, so that reading copies nothing.
func (m *Memory) lookBelow(n *node, op effect.FileOp) (result effect.FileResult, err error) {
	switch {
	case op.Op == effect.Read && n.require(requireRegular, mayRead) == nil:
		op.Path = n.below.path
		result, err = m.ask(op)
		result.Info = n.info()
		return result, err
	case op.Op == effect.List && n.mode.IsDir(), op.Op == effect.ReadLink && n.mode&fs.ModeSymlink != 0:
		if err := m.fetch(n); err != nil {
			return result, err
		}
	}
	return n.look(op)
}
