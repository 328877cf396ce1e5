package effects

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/adjutant/adjutant/vm/effect"
)

// memoryPID is the process ID that scripts see in memory.
const memoryPID = 1000

// Memory is a handler that touches nothing real, and gives the same answers on
// every run. Its zero value is ready: an empty working directory, no input, no
// network and no programs. Set its fields before first use; after that it is
// safe for concurrent use.
type Memory struct {
	// Input is the script's standard input.
	Input string
	// Env is the environment, of which a script sees the granted names.
	Env map[string]string
	// Dir is the working directory. Empty means "/workspace".
	Dir string
	// Start is the time at first, and gives the time zone. Only Sleep moves the
	// clock, and it returns at once. Zero means the start of 2025 in UTC.
	Start time.Time
	// Seed picks the random bytes.
	Seed uint64
	// Serve answers requests. Without it, no host is known.
	Serve func(effect.Request) (effect.Response, error)
	// Programs are what can be run, by name.
	Programs map[string]func(effect.Command) effect.Exit
	// MaxDisk caps the bytes in all files together. Zero means 256 MiB.
	MaxDisk int64

	mu             sync.Mutex
	stdout, stderr []byte
	consumed       int
	slept          time.Duration
	random         *rand.ChaCha8
	root           *node
	labels         map[string]json.RawMessage // empty where one was dropped
	lastID         uint64
	used           int64
	locks          map[string]heldLock // by holder
	base           effect.Handler      // set if these are an Overlay's files
	uid, gid       int64
	superuser      bool // as the base's process is
}

var _ effect.Handler = (*Memory)(nil)

// Stdout gives all that was written to standard output.
func (m *Memory) Stdout() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return string(m.stdout)
}

// Stderr gives all that was written to standard error.
func (m *Memory) Stderr() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return string(m.stderr)
}

// Write implements [effect.Handler].
func (m *Memory) Write(stream effect.Stream, p []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if stream == effect.Stderr {
		m.stderr = append(m.stderr, p...)
	} else {
		m.stdout = append(m.stdout, p...)
	}
	return nil
}

// Read implements [effect.Handler].
func (m *Memory) Read(ctx context.Context, limit int) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	rest := m.Input[m.consumed:]
	rest = rest[:min(max(limit, 0), len(rest))]
	m.consumed += len(rest)
	return []byte(rest), nil
}

// Now implements [effect.Handler].
func (m *Memory) Now() time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.now()
}

func (m *Memory) now() time.Time {
	if m.Start.IsZero() {
		return time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC).Add(m.slept)
	}
	return m.Start.Add(m.slept)
}

// Location implements [effect.Handler].
func (m *Memory) Location() *time.Location { return m.Start.Location() }

// Sleep implements [effect.Handler].
func (m *Memory) Sleep(ctx context.Context, d time.Duration) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.slept = max(m.slept, m.slept+d) // never backwards, even on overflow
	return nil
}

// Random implements [effect.Handler]. The bytes follow from Seed, so they are
// no secret.
func (m *Memory) Random(p []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.random == nil {
		var seed [32]byte
		binary.LittleEndian.PutUint64(seed[:], m.Seed)
		m.random = rand.NewChaCha8(seed)
	}
	_, err := m.random.Read(p)
	return err
}

// Process implements [effect.Handler].
func (m *Memory) Process() effect.Process {
	return effect.Process{PID: memoryPID, Dir: m.dir(), Env: m.Env}
}

// HTTP implements [effect.Handler].
func (m *Memory) HTTP(ctx context.Context, req effect.Request) (effect.Response, error) {
	if err := ctx.Err(); err != nil {
		return effect.Response{}, err
	}
	out, err := newRequest(ctx, req)
	if err != nil {
		return effect.Response{}, err
	}
	if m.Serve == nil {
		return effect.Response{}, &effect.Error{Code: effect.UnknownHost, Detail: "no address found for " + out.URL.Hostname()}
	}
	response, err := m.Serve(req)
	if err != nil {
		return effect.Response{}, err
	}
	if limit := limitOf(defaultCap, req.MaxBody); int64(len(response.Body)) > limit {
		return effect.Response{}, tooLarge("the response", limit)
	}
	response.Status = cmp.Or(response.Status, http.StatusOK)
	response.Reason = cmp.Or(response.Reason, http.StatusText(response.Status))
	response.Header = lowerNames(response.Header)
	return response, nil
}

// Run implements [effect.Handler].
func (m *Memory) Run(ctx context.Context, cmd effect.Command) (effect.Exit, error) {
	if err := ctx.Err(); err != nil {
		return effect.Exit{}, err
	}
	program, ok := m.Programs[cmd.Program]
	if !ok {
		return effect.Exit{}, failure(effect.ENOENT)
	}
	exit := program(cmd)
	if limit := limitOf(defaultCap, cmd.MaxOutput); int64(len(exit.Stdout)+len(exit.Stderr)) > limit {
		return effect.Exit{}, tooLarge("the program's output", limit)
	}
	if cmd.MergeOutput {
		exit.Stdout, exit.Stderr = append(exit.Stdout[:len(exit.Stdout):len(exit.Stdout)], exit.Stderr...), nil
	}
	exit.PID = cmp.Or(exit.PID, memoryPID+1)
	return exit, nil
}

// Tool implements [effect.Handler] by calling the tool.
func (m *Memory) Tool(ctx context.Context, _ effect.ToolCall, invoke effect.Invoke) (json.RawMessage, error) {
	return invoke(ctx)
}
