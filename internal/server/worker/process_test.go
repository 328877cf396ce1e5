package worker

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	switch {
	case len(os.Args) > 1 && os.Args[1] == Command:
		Main(os.Args[2:])
	case len(os.Args) > 1 && os.Args[1] == "confined":
		tryEverything()
	default:
		os.Exit(m.Run())
	}
}

// tryEverything confines this process, and prints what it can still do.
func tryEverything() {
	self, _ := os.Executable()
	parent, _ := os.FindProcess(os.Getppid())
	fmt.Println(confine(2 << 30))
	_, opening := os.Open(self)
	_, listening := net.Listen("tcp", "127.0.0.1:0")
	_, starting := os.StartProcess(self, []string{self, "-test.list=none"}, new(os.ProcAttr))
	for _, err := range []error{opening, listening, starting, parent.Signal(syscall.Signal(0))} {
		fmt.Println(errors.Is(err, syscall.EPERM))
	}
	var threads sync.WaitGroup
	for range 8 {
		threads.Go(func() {
			runtime.LockOSThread()
			time.Sleep(10 * time.Millisecond)
		})
	}
	threads.Wait()
	runtime.GC()
	fmt.Println("still running")
}

func TestAConfinedProcessOpensNothing(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("workers are confined on Linux")
	}
	self, err := os.Executable()
	require.NoError(t, err)
	said, err := exec.Command(self, "confined").CombinedOutput()
	require.NoError(t, err, string(said))
	assert.Equal(t, "seccomp\ntrue\ntrue\ntrue\ntrue\nstill running\n", string(said))
}

func TestAWorkerThatWasNotSeenToEndIsNotGone(t *testing.T) {
	p, err := Start(context.Background(), 16<<20)
	require.NoError(t, err)
	kill, files := p.kill, p.files
	p.kill, p.files = func() error { return syscall.EPERM }, nil
	assert.False(t, p.Kill(50*time.Millisecond))
	p.kill, p.files = kill, files
	assert.True(t, p.Kill(time.Minute))
}
