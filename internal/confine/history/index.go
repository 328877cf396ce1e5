//go:build unix

package history

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const maxIndex = 512 << 20

// changedIndexes returns the size and time of each worktree's index that differs from the record.
func (r *repository) changedIndexes() map[string]string {
	dir, changed := filepath.Dir(r.objects), map[string]string{}
	folders := []string{dir}
	for _, name := range namesIn(filepath.Join(dir, "worktrees")) {
		folders = append(folders, filepath.Join(dir, "worktrees", name))
	}
	for _, folder := range folders {
		for _, name := range namesIn(folder) {
			if name != "index" && !strings.HasPrefix(name, "sharedindex.") {
				continue
			}
			name = filepath.Join(folder, name)
			if info, err := os.Stat(name); err == nil {
				if stamp := fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Sys().(*syscall.Stat_t).Ino); stamp != r.Indexes[name] {
					changed[name] = stamp
				}
			}
		}
	}
	return changed
}

func (r *repository) indexChanged() bool { return len(r.changedIndexes()) > 0 }

func (r *repository) surveyIndexes() {
	for name, stamp := range r.changedIndexes() {
		if content, err := readRegular(name, maxIndex); err == nil {
			r.surveyIndex(content)
			r.Indexes[name] = stamp
		}
	}
}

// surveyIndex names the staged files, as far as the index can be read.
func (r *repository) surveyIndex(content []byte) {
	const (
		headerSize, statSize = 12, 40
		extended             = 0x4000 // a flag which says that more flags follow
		// entriesPerObject is how many entries take as long to read as one object.
		entriesPerObject = 64
	)
	if len(content) < headerSize || string(content[:4]) != "DIRC" {
		return
	}
	version, count := binary.BigEndian.Uint32(content[4:]), binary.BigEndian.Uint32(content[8:])
	rest, path := bytes.NewBuffer(content[headerSize:]), ""
	for i := uint32(0); i < count && rest.Len() >= statSize+r.idSize+2; i++ {
		start := rest.Len()
		id := rest.Next(statSize + r.idSize)[statSize:]
		if binary.BigEndian.Uint16(rest.Next(2))&extended != 0 {
			rest.Next(2)
		}
		kept := 0 // version 4 gives a path by how it differs from the one before
		if version == 4 {
			dropped, err := readOffset(rest)
			if kept = len(path) - int(dropped); err != nil || kept < 0 {
				return
			}
		}
		end, err := rest.ReadString(0)
		if err != nil || kept+len(end) > maxNameBytes {
			return
		}
		if path = path[:kept] + end[:len(end)-1]; path != "" {
			r.name(path, id)
		}
		if version < 4 {
			rest.Next((rest.Len() - start) & 7) // entries are padded to eight bytes
		}
		if i%entriesPerObject == 0 {
			r.unsaved++
		}
	}
}
