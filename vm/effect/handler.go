// Package effect is the seam between a script and the world. Everything that
// is not a pure function of the script passes through one [Handler].
//
// Requests, results and errors are plain data that survive encoding/json, and
// no call leaves a handle open; only a [Lock] outlasts its call. A handler can therefore be wrapped to rehearse
// a run, to record and replay it, or to carry its effects to another process.
//
// A handler does what it is told. Whether a script may do it is decided
// earlier, by the gate. Package modules/effects has the real handler and an
// in-memory one.
package effect

import (
	"context"
	"encoding/json"
	"time"
)

// Stream names one of a script's two outputs, by its file descriptor.
type Stream uint8

// The output streams.
const (
	Stdout Stream = 1
	Stderr Stream = 2
)

// Handler performs a script's effects. It must not keep or change a slice that
// it is given, Random's aside. A failure that a script may rescue is an
// [*Error]; a call whose context ends returns the context's error.
type Handler interface {
	// Write sends p to an output stream.
	Write(stream Stream, p []byte) error
	// Read waits for input and returns up to limit bytes, or none at its end.
	Read(ctx context.Context, limit int) ([]byte, error)

	// Now reads the clock.
	Now() time.Time
	// Location is the script's local time zone.
	Location() *time.Location
	// Sleep waits for d, or until ctx ends.
	Sleep(ctx context.Context, d time.Duration) error
	// Random fills p with random bytes.
	Random(p []byte) error

	// Process describes the process that a script starts in.
	Process() Process
	// File performs one operation on the file system.
	File(ctx context.Context, op FileOp) (FileResult, error)
	// HTTP makes one request. It never follows a redirect.
	HTTP(ctx context.Context, req Request) (Response, error)
	// Run runs a program to its end. A failing exit status is not an error.
	Run(ctx context.Context, cmd Command) (Exit, error)
	// Tool makes a call to one of the host's tools, normally by calling invoke.
	// A handler that rehearses, replays or forwards answers from call alone.
	Tool(ctx context.Context, call ToolCall, invoke Invoke) (json.RawMessage, error)
}

// Process is where a script starts. What the script changes is its own copy.
type Process struct {
	PID int `json:"pid"`
	// Superuser says that the permissions of files do not bind it.
	Superuser bool `json:"superuser,omitempty"`
	// UID and GID are the numbers of its user and group, and User and Host the names of
	// the user and the machine. A name is empty if scripts are not to know it.
	UID  int64  `json:"uid,omitempty"`
	GID  int64  `json:"gid,omitempty"`
	User string `json:"user,omitempty"`
	Host string `json:"host,omitempty"`
	// Dir is the working directory, as a canonical path.
	Dir string `json:"dir"`
	// Env holds every variable, granted or not. It is read-only.
	Env map[string]string `json:"env,omitempty"`
}

// ToolCall names a tool and its arguments.
type ToolCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// Invoke really calls a tool, and returns its result as JSON.
type Invoke func(ctx context.Context) (json.RawMessage, error)
