package effect

import (
	"io/fs"
	"slices"
	"time"
)

// Op names an operation on the file system.
type Op string

// The operations, each with the fields that it uses besides Path.
const (
	// Resolve turns any absolute path into a canonical one, in the result's
	// Path. A link in last place is followed only with Follow. The part of the
	// path that does not exist is kept, with "." and ".." folded away.
	Resolve Op = "resolve"
	// Stat gives Info. For a link it describes the link.
	Stat Op = "stat"
	// List gives a folder's Entries, sorted by name.
	List Op = "list"
	// ReadLink gives a link's text in the result's Path.
	ReadLink Op = "readlink"
	// Lock takes an advisory lock for the holder whose random name is Target. It is
	// shared unless Flags is Exclusive, and fails with EAGAIN rather than wait.
	Lock Op = "lock"
	// Unlock gives up the lock of the holder Target, if it has one. It takes no Path.
	Unlock Op = "unlock"
	// Read gives Info, and Size bytes of Data from Offset; fewer only at the end.
	Read Op = "read"
	// Links returns, as a JSON object in Data, the canonical path that each symbolic link
	// in a folder leads to, by the link's name.
	Links Op = "links"
	// Labels returns, as a JSON object in Data, what Label has kept for each path that
	// still exists. It takes no Path. It fails with EIO if that cannot be read.
	Labels Op = "labels"

	// Label keeps Data, which is JSON, as the label of a path that may not exist yet, for
	// later interpreters. With no Data it drops the label.
	Label Op = "label"
	// Write puts Data at Offset, as Flags say. A file it creates gets Mode, less
	// the umask. It gives the Info that results.
	Write Op = "write"
	// Truncate cuts or pads a file to Size.
	Truncate Op = "truncate"
	// Mkdir makes one folder with Mode, less the umask.
	Mkdir Op = "mkdir"
	// Remove removes a file or a link.
	Remove Op = "remove"
	// Rmdir removes an empty folder.
	Rmdir Op = "rmdir"
	// Rename moves Path to the canonical path Target.
	Rename Op = "rename"
	// Symlink makes Path a link whose text is Target.
	Symlink Op = "symlink"
	// Link makes Path a second name of the regular file at the canonical path Target.
	Link Op = "link"
	// Chmod sets the permission bits to Mode, and on a folder the sticky and setgid bits too.
	Chmod Op = "chmod"
	// Touch sets the time of last modification to Time, and that of last access to
	// Accessed, or to Time if that is zero.
	Touch Op = "touch"
	// TempDir makes a new folder that nobody else uses, and gives its Path. Given
	// an earlier one as Target, it takes that over, making it again if it is gone.
	TempDir Op = "tempdir"
)

// Changes reports whether the operation can change the file system.
func (op Op) Changes() bool {
	return !slices.Contains([]Op{Resolve, Stat, List, ReadLink, Read, Lock, Unlock, Links, Labels}, op)
}

// WriteFlags say how Write opens its file.
type WriteFlags uint8

// The flags of Write.
const (
	Create    WriteFlags = 1 << iota // make the file if it is missing
	Exclusive                        // with Create, fail if it is there
	Replace                          // empty it first
	Append                           // write at its end, whatever Offset is
)

// FileOp is one operation on the file system.
//
// Except for Resolve, Path is canonical: absolute, clean, with forward slashes,
// and passing through no link. No operation follows a link; one that would have
// to fails with ELOOP. So an effect lands on the path that the gate judged, or
// nowhere. Only regular files can be read or written.
type FileOp struct {
	Op       Op          `json:"op"`
	Path     string      `json:"path,omitempty"`
	Target   string      `json:"target,omitempty"`
	Follow   bool        `json:"follow,omitempty"`
	Flags    WriteFlags  `json:"flags,omitempty"`
	Mode     fs.FileMode `json:"mode,omitempty"`
	Offset   int64       `json:"offset,omitempty"`
	Size     int64       `json:"size,omitempty"`
	Data     []byte      `json:"data,omitempty"`
	Time     time.Time   `json:"time,omitzero"`
	Accessed time.Time   `json:"accessed,omitzero"`
}

// FileResult is what an operation gives.
type FileResult struct {
	Path    string  `json:"path,omitempty"`
	Data    []byte  `json:"data,omitempty"`
	Info    Info    `json:"info,omitzero"`
	Entries []Entry `json:"entries,omitempty"`
}

// Info describes a file.
type Info struct {
	Mode    fs.FileMode `json:"mode"`
	Size    int64       `json:"size"`
	ModTime time.Time   `json:"mod_time"`
	// The times of the last access, of the last change to the file or its metadata,
	// and of its creation. Each is zero if it is not known.
	AccessTime time.Time `json:"access_time,omitzero"`
	ChangeTime time.Time `json:"change_time,omitzero"`
	BirthTime  time.Time `json:"birth_time,omitzero"`
	// ID tells this file from one that later takes its name. Zero is unknown.
	ID uint64 `json:"id,omitempty"`
	// Device is the disk on which ID counts, and Links how many names the file has. Zero is unknown.
	Device int64 `json:"device,omitempty"`
	Links  int64 `json:"links,omitempty"`
	// UID and GID are the numbers of the file's owner and group.
	UID int64 `json:"uid,omitempty"`
	GID int64 `json:"gid,omitempty"`
}

// Entry is one name in a folder.
type Entry struct {
	Name string `json:"name"`
	// Type holds only the type bits of the mode.
	Type fs.FileMode `json:"type,omitempty"`
}
