package effect

import (
	"io"
	"net/netip"
)

// Command is a program to run. No shell takes part.
type Command struct {
	// Program is a canonical path, or a bare name to find on the host's own
	// PATH. The PATH in Env never chooses the program.
	Program string   `json:"program"`
	Args    []string `json:"args,omitempty"`
	// Env is the child's whole environment. Nothing is inherited.
	Env map[string]string `json:"env,omitempty"`
	// Dir is the child's working directory, as a canonical path.
	Dir   string `json:"dir"`
	Stdin []byte `json:"stdin,omitempty"`
	// MergeOutput sends the child's standard error to its standard output.
	MergeOutput bool `json:"merge_output,omitempty"`
	// MaxOutput lowers the handler's cap on both outputs together, in bytes. A
	// child that passes it is killed, with [TooLarge].
	MaxOutput int64 `json:"max_output,omitempty"`

	// Bounds confine the program and all that it starts, unless Unconfined is set.
	// Neither survives JSON, so a command that has been stored or sent elsewhere
	// is confined to what programs need in order to start.
	Bounds     Bounds `json:"-"`
	Unconfined bool   `json:"-"`
}

// Bounds say what a program may reach. The functions may be nil, and are called
// from other goroutines while the program runs.
type Bounds struct {
	// Read, Write and Delete are canonical paths: files, or folders with all beneath them.
	Read, Write, Delete []string
	// File judges an access that those lists permit. Content is the file's, if
	// it is a regular file that is to be read or changed in place, and otherwise nil.
	File func(path string, access Access, content io.ReaderAt) FileRuling

	// Net lists the grants of hosts as they are written, and Host reports whether
	// one of them covers a host and port.
	Net  []string
	Host func(host string, port int) bool
	// Private lists the addresses that are granted in their own right, as [Request] does.
	Private func(port int) []netip.Addr
}

// Access is what a program does to a file.
type Access uint8

// The kinds of access.
const (
	Reading Access = iota
	Writing
	Deleting
)

// FileRuling is the answer of [Bounds.File].
type FileRuling struct {
	// Refusal, unless it is empty, says why the access is refused.
	Refusal string
	// Labelled has a file that is read listed in [Exit.Read].
	Labelled bool
}

// Exit is how a program ended.
type Exit struct {
	PID int `json:"pid"`
	// Status is the exit status. It means nothing if Signal is set.
	Status int `json:"status"`
	// Signal is the number of the signal that ended the program, or zero.
	Signal int    `json:"signal,omitempty"`
	Stdout []byte `json:"stdout,omitempty"`
	Stderr []byte `json:"stderr,omitempty"`

	// Denials describe the last few things that a confined program was refused.
	Denials []string `json:"denials,omitempty"`
	// Read lists the labelled files that it read, Wrote the files that it wrote,
	// and Reached its hosts as HOST:PORT, as far as the system can tell.
	Read    []string `json:"read,omitempty"`
	Wrote   []string `json:"wrote,omitempty"`
	Reached []string `json:"reached,omitempty"`
}
