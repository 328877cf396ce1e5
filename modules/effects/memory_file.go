package effects

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"strconv"
	"time"

	"github.com/adjutant/adjutant/vm/effect"
)

const (
	defaultDisk = 256 << 20 // as much as a script's usual memory limit
	memoryUmask = 0o022
	folderSize  = 4096 // what common file systems report

	// The script owns every file, so only the owner's bits count.
	mayRead, mayWrite, mayEnter = 0o400, 0o200, 0o100
)

// A node is a file, a folder or a link, whose text is its data.
type node struct {
	id uint64
	// twins counts its names beyond the first.
	twins, device, uid, gid int64
	mode                    fs.FileMode
	changed                 time.Time
	// The other times of effect.Info. Reading moves none of them.
	accessed, altered, born time.Time
	data                    []byte
	children                map[string]*node
	below                   *below
	unguarded               bool // its permissions bind nobody
}

func (m *Memory) newNode(mode fs.FileMode) *node {
	m.lastID++
	n := &node{id: m.lastID, mode: mode, changed: m.now(), unguarded: m.superuser, uid: m.uid, gid: m.gid}
	n.accessed, n.altered, n.born = n.changed, n.changed, n.changed
	if mode.IsDir() {
		n.children = map[string]*node{}
	}
	return n
}

func (n *node) info() effect.Info {
	info := effect.Info{Mode: n.mode, Size: int64(len(n.data)), ModTime: n.changed, AccessTime: n.accessed, ChangeTime: n.altered, BirthTime: n.born, ID: n.id}
	info.Links, info.Device, info.UID, info.GID = n.twins+1, n.device, n.uid, n.gid
	if n.below != nil && (n.remote() || n.mode.IsDir()) {
		info.Size = n.below.size
	} else if n.mode.IsDir() {
		info.Size = folderSize
	}
	return info
}

// require checks that the node exists, is of the right kind, and permits access.
func (n *node) require(kind func(fs.FileMode) error, access fs.FileMode) error {
	if n == nil {
		return failure(effect.ENOENT)
	}
	if err := kind(n.mode); err != nil {
		return err
	}
	if n.mode&access != access && !n.unguarded {
		return failure(effect.EACCES)
	}
	return nil
}

func anyKind(fs.FileMode) error { return nil }

// A slot is a name in a folder, and the node there if there is one.
type slot struct {
	dir  *node // nil for the root
	name string
	node *node
}

func (m *Memory) find(p string) (slot, error) {
	root, names, err := splitCanonical(p)
	if err != nil {
		return slot{}, err
	}
	if m.base != nil && root != "/" {
		names = slices.Insert(names, 0, root[:len(root)-1])
	}
	at := slot{node: m.top()}
	for _, name := range names {
		if err := at.node.require(requireFolder, mayEnter); err != nil {
			return slot{}, err
		}
		child, err := m.child(at.node, name)
		if err != nil {
			return slot{}, err
		}
		at = slot{at.node, name, child}
	}
	return at, nil
}

func (s slot) writable() error {
	if s.dir == nil {
		return failure(effect.EBUSY)
	}
	return s.dir.require(anyKind, mayWrite)
}

// set puts n in the slot, or empties it if n is nil.
func (m *Memory) set(s slot, n *node) {
	if n == nil {
		delete(s.dir.children, s.name)
	} else {
		s.dir.children[s.name], n.altered = n, m.now()
	}
	s.dir.changed, s.dir.altered = m.now(), m.now()
}

// File implements [effect.Handler].
func (m *Memory) File(ctx context.Context, op effect.FileOp) (effect.FileResult, error) {
	if err := ctx.Err(); err != nil {
		return effect.FileResult{}, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.file(op)
}

func (m *Memory) file(op effect.FileOp) (result effect.FileResult, err error) {
	switch {
	case op.Offset < 0 || op.Size < 0:
		return result, failure(effect.EINVAL)
	case op.Op == effect.Resolve:
		result.Path, err = resolve(op.Path, op.Follow, func(p string) (string, bool) {
			link, err := m.file(effect.FileOp{Op: effect.ReadLink, Path: p})
			return link.Path, err == nil
		})
		return result, err
	case op.Op == effect.Unlock:
		delete(m.locks, op.Target)
		return result, nil
	case op.Op == effect.Links:
		result.Data, err = linksIn(op.Path, m.file)
		return result, err
	case op.Op == effect.Labels:
		result.Data, err = m.keptLabels()
		return result, err
	case op.Op == effect.Label:
		m.keepLabel(op.Path, op.Data)
		return result, nil
	case op.Op == effect.TempDir && op.Target != "":
		m.makeFolders(op.Target)
		result.Path = op.Target
		return result, nil
	case op.Op == effect.TempDir:
		m.makeFolders("/tmp")
		result.Path = "/tmp/adjutant-" + strconv.FormatUint(m.lastID, 10)
		_, err = m.file(effect.FileOp{Op: effect.Mkdir, Path: result.Path, Mode: 0o700})
		return result, err
	}
	at, err := m.find(op.Path)
	if err != nil {
		return result, err
	}
	if op.Op == effect.Lock {
		return result, m.lock(at.node, op)
	}
	if !op.Op.Changes() && at.node.remote() {
		return m.lookBelow(at.node, op)
	} else if !op.Op.Changes() {
		return at.node.look(op)
	}
	n := at.node
	switch op.Op {
	case effect.Write:
		result.Info, err = m.write(at, op)
	case effect.Truncate:
		if err = n.require(requireRegular, mayWrite); err == nil {
			err = m.resize(n, op.Size)
		}
	case effect.Mkdir:
		_, err = m.create(at, fs.ModeDir|op.Mode.Perm()&^memoryUmask)
	case effect.Link:
		err = m.link(at, op.Target)
	case effect.Symlink:
		err = m.symlink(at, op.Target)
	case effect.Remove, effect.Rmdir:
		err = m.remove(at, op.Op == effect.Rmdir)
	case effect.Rename:
		err = m.rename(at, op)
	case effect.Chmod:
		if err = n.require(requireFileOrFolder, 0); err == nil {
			n.mode, n.altered = n.mode.Type()|settable(op.Mode, n.mode), m.now()
		}
	case effect.Touch:
		if err = n.require(requireFileOrFolder, 0); err == nil {
			n.changed, n.accessed, n.altered = op.Time, cmp.Or(op.Accessed, op.Time), m.now()
		}
	default:
		err = unknownOp(op.Op)
	}
	return result, err
}

func (n *node) look(op effect.FileOp) (result effect.FileResult, err error) {
	switch {
	case n == nil:
		err = failure(effect.ENOENT)
	case op.Op == effect.Stat:
		result.Info = n.info()
	case op.Op == effect.ReadLink && n.mode&fs.ModeSymlink == 0:
		err = failure(effect.EINVAL)
	case op.Op == effect.ReadLink:
		result.Path = string(n.data)
	case op.Op == effect.List:
		if err = n.require(requireFolder, mayRead); err == nil {
			for name, child := range n.children {
				result.Entries = append(result.Entries, effect.Entry{Name: name, Type: child.mode.Type()})
			}
			sortEntries(result.Entries)
		}
	default:
		if err = n.require(requireRegular, mayRead); err == nil {
			rest := n.data[min(op.Offset, int64(len(n.data))):]
			result.Info, result.Data = n.info(), slices.Clone(rest[:min(op.Size, int64(len(rest)))])
		}
	}
	return result, err
}

func (m *Memory) create(at slot, mode fs.FileMode) (*node, error) {
	if at.node != nil {
		return nil, failure(effect.EEXIST)
	}
	if err := at.writable(); err != nil {
		return nil, err
	}
	n := m.newNode(mode)
	m.set(at, n)
	return n, nil
}

func (m *Memory) symlink(at slot, text string) error {
	switch {
	case text == "":
		return failure(effect.ENOENT)
	case len(text) > maxPath:
		return failure(effect.ENAMETOOLONG)
	}
	n, err := m.create(at, fs.ModeSymlink|0o777)
	if err == nil {
		n.data = []byte(text)
		m.used += int64(len(text))
	}
	return err
}

func (m *Memory) link(at slot, target string) error {
	file, err := m.find(target)
	if err == nil {
		err = file.node.require(requireLinkable, 0)
	}
	if err == nil && at.node != nil {
		err = failure(effect.EEXIST)
	}
	if err = cmp.Or(err, at.writable()); err == nil {
		file.node.twins++
		m.set(at, file.node)
	}
	return err
}

func (m *Memory) resize(n *node, size int64) error {
	if size == 0 {
		n.below = nil // nothing of the base's is left
	} else if err := m.fetch(n); err != nil {
		return err
	}
	growth := size - int64(len(n.data))
	if size < 0 || growth > cmp.Or(m.MaxDisk, defaultDisk)-m.used {
		return failure(effect.ENOSPC)
	}
	if growth < 0 {
		n.data = slices.Clone(n.data[:size])
	} else {
		n.data = append(n.data, make([]byte, growth)...)
	}
	m.used += growth
	n.changed, n.altered = m.now(), m.now()
	return nil
}

func (m *Memory) write(at slot, op effect.FileOp) (info effect.Info, err error) {
	n := at.node
	if op.Flags&effect.Create != 0 && (n == nil || op.Flags&effect.Exclusive != 0) {
		n, err = m.create(at, op.Mode.Perm()&^memoryUmask)
	} else {
		err = n.require(requireRegular, mayWrite)
	}
	if err == nil && op.Flags&effect.Replace != 0 {
		err = m.resize(n, 0)
	}
	if err != nil {
		return info, err
	}
	if len(op.Data) > 0 {
		if err := m.fetch(n); err != nil {
			return info, err
		}
	}
	if op.Flags&effect.Append != 0 {
		op.Offset = int64(len(n.data))
	}
	if len(op.Data) > 0 {
		end := op.Offset + int64(len(op.Data))
		if end < 0 {
			return info, failure(effect.EFBIG)
		}
		if err := m.resize(n, max(end, int64(len(n.data)))); err != nil {
			return info, err
		}
		copy(n.data[op.Offset:], op.Data)
	}
	return n.info(), nil
}

func (m *Memory) remove(at slot, folder bool) error {
	if err := at.node.require(func(mode fs.FileMode) error { return requireRemovable(mode, folder) }, 0); err != nil {
		return err
	}
	if err := at.writable(); err != nil {
		return err
	}
	if folder {
		if err := m.fetch(at.node); err != nil {
			return err
		}
	}
	if len(at.node.children) > 0 {
		return failure(effect.ENOTEMPTY)
	}
	if at.node.twins > 0 && !folder {
		at.node.twins--
	} else {
		m.used -= int64(len(at.node.data))
	}
	m.set(at, nil)
	return nil
}

func (m *Memory) rename(from slot, op effect.FileOp) error {
	to, err := m.find(op.Target)
	switch {
	case err != nil:
		return err
	case from.node == nil:
		return failure(effect.ENOENT)
	case from.node == to.node:
		return nil
	case within(op.Target, op.Path):
		return failure(effect.EINVAL)
	case within(op.Path, op.Target):
		return failure(effect.ENOTEMPTY)
	}
	if err := cmp.Or(from.writable(), to.writable()); err != nil {
		return err
	}
	if to.node != nil {
		if err := m.remove(to, from.node.mode.IsDir()); err != nil {
			return err
		}
	}
	m.set(from, nil)
	m.set(to, from.node)
	return nil
}
