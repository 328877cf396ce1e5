package effects

import (
	"cmp"
	"errors"
	"io/fs"
	"os"

	"github.com/adjutant/adjutant/internal/filelock"
	"github.com/adjutant/adjutant/vm/effect"
)

// lock keeps the file open for as long as the holder has it locked.
func (h *Real) lock(at place, op effect.FileOp) (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	file := h.locks[op.Target]
	if file == nil {
		if file, _, err = at.open(os.O_RDONLY, requireFileOrFolder); errors.Is(err, fs.ErrPermission) {
			file, _, err = at.open(os.O_WRONLY, requireRegular)
		}
		if err != nil {
			return err
		}
	}
	_ = filelock.Unlock(file) // as on Linux, a lock is given up in order to change its kind
	try := filelock.TryShared
	if op.Flags&effect.Exclusive != 0 {
		try = filelock.Try
	}
	if held, err := try(file); !held {
		delete(h.locks, op.Target)
		return cmp.Or(err, file.Close(), failure(effect.EAGAIN))
	}
	if h.locks == nil {
		h.locks = map[string]*os.File{}
	}
	h.locks[op.Target] = file
	return nil
}

func (h *Real) unlock(holder string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	file := h.locks[holder]
	if file == nil {
		return nil
	}
	delete(h.locks, holder)
	return file.Close()
}

// A heldLock is one lock on a file in memory.
type heldLock struct {
	node      *node
	exclusive bool
}

func (m *Memory) lock(n *node, op effect.FileOp) error {
	if err := n.require(requireFileOrFolder, 0); err != nil {
		return err
	}
	wanted := heldLock{n, op.Flags&effect.Exclusive != 0}
	delete(m.locks, op.Target)
	for _, other := range m.locks {
		if other.node == n && (other.exclusive || wanted.exclusive) {
			return failure(effect.EAGAIN)
		}
	}
	if m.locks == nil {
		m.locks = map[string]heldLock{}
	}
	m.locks[op.Target] = wanted
	return nil
}
