package effects

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/adjutant/adjutant/vm/effect"
)

// defaultCap bounds a response and a child's output. Both are held whole, so it
// is well under an interpreter's usual memory limit.
const defaultCap = 64 << 20

// Options configure the real handler. The zero value has no input, discards
// output, and takes the rest from the host process.
type Options struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Env is the environment, of which a script sees the granted names. Nil
	// means the host's.
	Env map[string]string
	// Dir is where scripts start. Empty means the host's working directory.
	Dir string
	// Location is the local time zone. Nil means the host's.
	Location *time.Location

	// Credentials are added to requests without the script ever holding them.
	Credentials []Credential
	// RootCAs are the trusted certificate authorities. Nil means the system's.
	RootCAs *x509.CertPool
	// LookupHost finds a name's addresses. Nil means the system's resolver.
	LookupHost func(ctx context.Context, name string) ([]netip.Addr, error)
	// Proxy returns the proxy for a server's scheme, host and port, or nil for
	// none. Loopback is always reached directly. Nil means no proxy at all.
	Proxy func(server *url.URL) (*url.URL, error)
	// MaxResponse caps a response's body, and MaxCommandOutput a child's output,
	// in bytes. Zero means 64 MiB.
	MaxResponse, MaxCommandOutput int64
}

// Real is the handler that acts on this machine. It is safe for concurrent use.
type Real struct {
	options Options
	process func() effect.Process

	output sync.Mutex
	input  inputReader
	client httpClient
	git    gitGuard

	mu    sync.Mutex
	temps []string
	locks map[string]*os.File // by holder
}

var _ effect.Handler = (*Real)(nil)

// OS returns the real handler. Close it when its interpreters are done.
func OS(options Options) *Real {
	if options.MaxResponse <= 0 {
		options.MaxResponse = defaultCap
	}
	if options.MaxCommandOutput <= 0 {
		options.MaxCommandOutput = defaultCap
	}
	h := &Real{options: options}
	h.input.turn = make(chan struct{}, 1)
	h.process = sync.OnceValue(h.describeProcess)
	return h
}

// Close removes the temporary folders, gives up locks and drops idle connections.
func (h *Real) Close() error {
	h.client.close()
	h.mu.Lock()
	defer h.mu.Unlock()
	var errs []error
	for _, file := range h.locks {
		errs = append(errs, file.Close())
	}
	for _, dir := range h.temps {
		if os.RemoveAll(dir) != nil {
			unlockFolders(dir)
			errs = append(errs, os.RemoveAll(dir))
		}
	}
	h.temps, h.locks = nil, nil
	return errors.Join(errs...)
}

// unlockFolders undoes a script's chmod, which would keep dir from being removed.
func unlockFolders(dir string) {
	_ = filepath.WalkDir(dir, func(p string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(p, 0o700) // a failure shows when the folder is removed
		}
		return nil
	})
}

// Write implements [effect.Handler].
func (h *Real) Write(stream effect.Stream, p []byte) error {
	w := h.options.Stdout
	if stream == effect.Stderr {
		w = h.options.Stderr
	}
	if w == nil {
		return nil
	}
	h.output.Lock()
	defer h.output.Unlock()
	_, err := w.Write(p)
	return portable(err)
}

// Read implements [effect.Handler].
func (h *Real) Read(ctx context.Context, limit int) ([]byte, error) {
	if h.options.Stdin == nil || limit <= 0 {
		return nil, ctx.Err()
	}
	return h.input.read(ctx, h.options.Stdin, limit)
}

// Now implements [effect.Handler].
func (h *Real) Now() time.Time { return time.Now() }

// Location implements [effect.Handler].
func (h *Real) Location() *time.Location {
	if h.options.Location == nil {
		return time.Local
	}
	return h.options.Location
}

// Sleep implements [effect.Handler].
func (h *Real) Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Random implements [effect.Handler] with the system's secure generator.
func (h *Real) Random(p []byte) error {
	_, err := rand.Read(p)
	return err
}

// Process implements [effect.Handler].
func (h *Real) Process() effect.Process { return h.process() }

func (h *Real) describeProcess() effect.Process {
	p := effect.Process{PID: os.Getpid(), Superuser: os.Geteuid() == 0, Env: h.options.Env}
	p.UID, p.GID = int64(max(os.Geteuid(), 0)), int64(max(os.Getegid(), 0)) // Windows has -1
	p.User = cmp.Or(os.Getenv("USER"), os.Getenv("LOGNAME"), os.Getenv("USERNAME"))
	p.Host, _ = os.Hostname() // which is empty if it fails
	if p.Env == nil {
		p.Env = map[string]string{}
		for _, pair := range os.Environ() {
			if name, value, ok := strings.Cut(pair, "="); ok && name != "" {
				p.Env[name] = value
			}
		}
	}
	// Without a working directory, Dir stays empty and relative paths fail.
	if dir, err := filepath.Abs(h.options.Dir); err == nil {
		p.Dir, _ = resolveReal(filepath.ToSlash(dir), true)
	}
	return p
}

// Tool implements [effect.Handler].
func (h *Real) Tool(ctx context.Context, _ effect.ToolCall, invoke effect.Invoke) (json.RawMessage, error) {
	return invoke(ctx)
}
