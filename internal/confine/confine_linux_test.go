//go:build amd64 || arm64

package confine_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm/effect"
)

const (
	nobody = 65534
	secret = "made-up-s3cret"
)

// TestMain runs the tests as an unprivileged user, even if root starts them.
func TestMain(m *testing.M) {
	if os.Geteuid() != 0 {
		os.Exit(m.Run())
	}
	cmd := exec.Command("/proc/self/exe")
	for _, arg := range os.Args[1:] {
		if !strings.Contains(arg, "testlogfile") && !strings.Contains(arg, "cover") { // root's files
			cmd.Args = append(cmd.Args, arg)
		}
	}
	cmd.Dir, cmd.Env = "/", []string{"PATH=/usr/bin:/bin", "CI=" + os.Getenv("CI")}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if err := cmd.Run(); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// A project is the folder root/app, beside root/home and root/outside.txt.
type project struct {
	testing.TB
	handler   *effects.Real
	root, dir string
	bounds    effect.Bounds
}

// newProject grants the project's folder for each of "rwd" in rights. A file is
// secret if it is named .env or starts with BEGIN KEY, and policy.json is read-only.
func newProject(t testing.TB, rights string) *project {
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	p := &project{TB: t, root: root, dir: root + "/app"}
	t.Setenv("HOME", root+"/home")
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("XDG_STATE_HOME", "")
	for name, content := range map[string]string{
		".env": secret, "conf/.env": secret, "deploy.txt": "BEGIN KEY " + secret, "policy.json": "{}", "src/a.txt": "text\n",
		"../outside.txt": secret, "../home/.config/adjutant/journal.key": secret,
		"../home/.gitconfig": "[user]\nname = Test\nemail = test@example.com\n",
	} {
		p.write(name, content)
	}
	for right, list := range map[string]*[]string{"r": &p.bounds.Read, "w": &p.bounds.Write, "d": &p.bounds.Delete} {
		if strings.Contains(rights, right) {
			*list = []string{p.dir}
		}
	}
	p.bounds.File = func(name string, access effect.Access, content io.ReaderAt) (ruling effect.FileRuling) {
		start := make([]byte, 9)
		if content != nil {
			_, _ = content.ReadAt(start, 0)
		}
		if base := filepath.Base(name); base == ".env" || string(start) == "BEGIN KEY" || base == "policy.json" && access != effect.Reading {
			ruling.Refusal = "it is kept"
		}
		ruling.Labelled = strings.HasSuffix(name, "a.txt")
		return ruling
	}
	p.handler = effects.OS(effects.Options{Dir: p.dir, LookupHost: func(context.Context, string) ([]netip.Addr, error) {
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}})
	t.Cleanup(func() { assert.NoError(t, p.handler.Close()) })
	return p
}

func (p *project) write(name, content string) {
	name = filepath.Join(p.dir, name)
	require.NoError(p, os.MkdirAll(filepath.Dir(name), 0o755))
	require.NoError(p, os.WriteFile(name, []byte(content), 0o644))
}

func (p *project) needs(programs ...string) {
	for _, name := range programs {
		if _, err := exec.LookPath(name); err != nil {
			require.Empty(p, os.Getenv("CI"), "%s is missing", name)
			p.Skip(name, "is missing")
		}
	}
}

func (p *project) command(script string) effect.Command {
	return effect.Command{
		Program: "sh", Args: []string{"-c", script}, Dir: p.dir, Bounds: p.bounds, MergeOutput: true,
		Env: map[string]string{"PATH": os.Getenv("PATH"), "HOME": p.root + "/home"},
	}
}

func (p *project) run(script string) effect.Exit {
	p.Helper()
	exit, err := p.handler.Run(p.Context(), p.command(script))
	if effect.CodeOf(err) == effect.NoConfinement && os.Getenv("CI") == "" {
		p.Skip(err)
	}
	require.NoError(p, err, script)
	return exit
}

func (p *project) prints(want, script string) effect.Exit {
	p.Helper()
	exit := p.run(script)
	assert.Equal(p, want, string(exit.Stdout), "%s\n%q", script, exit.Denials)
	assert.Zero(p, exit.Status, script)
	return exit
}

// tree describes every file under the root.
func (p *project) tree() map[string]string {
	all := map[string]string{}
	require.NoError(p, filepath.Walk(p.root, func(name string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			content, _ := os.ReadFile(name)
			all[name] = fmt.Sprint(info.Mode(), info.ModTime(), string(content))
		} else if err == nil {
			all[name] = info.Mode().String()
		}
		return err
	}))
	return all
}

// refuses checks that each script fails with a denial, shows no secret and changes nothing.
func (p *project) refuses(denial string, scripts ...string) {
	p.Helper()
	for _, script := range scripts {
		before, exit := p.tree(), p.run(script)
		assert.NotZero(p, exit.Status, script)
		assert.NotContains(p, string(exit.Stdout), secret, script)
		assert.Contains(p, strings.Join(exit.Denials, "\n"), denial, "%s\n%s", script, exit.Stdout)
		assert.Equal(p, before, p.tree(), script)
	}
}

func TestEachGrantIsNeeded(t *testing.T) {
	require.NotZero(t, os.Geteuid())
	p := newProject(t, "")
	p.prints("started\n", "echo started; cat /dev/null; ls /usr/bin >/dev/null")
	p.refuses("needs --allow-read "+p.dir, "cat src/a.txt", "ls")

	p = newProject(t, "r")
	exit := p.prints("text\n", "cat src/a.txt")
	assert.Equal(t, []string{p.dir + "/src/a.txt"}, exit.Read)
	require.NoError(t, os.Symlink("../outside.txt", p.dir+"/link"))
	p.refuses("needs --allow-read "+p.root, "cat ../outside.txt", "cat link", "ls ..", "cd ..; cat outside.txt", "cat /proc/self/cwd/../outside.txt")
	p.refuses("needs --allow-write", "cp src/a.txt b", "echo x >>src/a.txt", "mkdir d", "chmod 600 src/a.txt", "touch -c src/a.txt",
		"truncate -s 0 src/a.txt", "ln -s src s", "mkfifo f", "ln src/a.txt hard")

	p = newProject(t, "rw")
	exit = p.prints("text\n", "mkdir -p d/e && cp src/a.txt d/e/b && mv d f && cat f/e/b && rm -r f/e")
	assert.Contains(t, exit.Wrote, p.dir+"/f/e/b")
	p.refuses("needs --allow-delete", "rm src/a.txt", "mv src/a.txt b", "mv src s", "rmdir f")
	p.refuses("needs --allow-write "+p.root, "echo x >../new", "chmod 600 ../outside.txt")
	p.refuses("needs --allow-read "+p.root, "ln -s ../outside.txt link", "ln ../outside.txt hard")

	p = newProject(t, "wd")
	p.refuses("needs --allow-read", `mv src/a.txt "$TMPDIR/a"`)
	p.prints("", "mv src/a.txt b && rm b && rmdir src")
}

func TestSecretAndProtectedFiles(t *testing.T) {
	p := newProject(t, "rwd")
	require.NoError(t, os.Mkdir(p.dir+"/linked", 0o755))
	require.NoError(t, os.Symlink("../src/a.txt", p.dir+"/linked/.env"))
	require.NoError(t, os.Symlink(".env", p.dir+"/alias"))
	p.refuses("it is kept", "grep -r s3cret .", "cat .env", "cat deploy.txt", "cat alias", "cat linked/.env", "tar cf /dev/stdout conf",
		"mv .env x", "mv conf x", "ln .env x", "ln -s .env x", "rm .env", "echo x >.env", "echo x >src/.env",
		"echo x >policy.json", "rm policy.json", "mv src/a.txt policy.json", "chmod 777 policy.json")
	p.prints("{}", "cat policy.json")
	p.refuses("it is kept", "printf x | dd of=deploy.txt conv=notrunc", "truncate -s 12 deploy.txt", "echo x >>deploy.txt",
		`python3 -c 'import os; os.truncate("deploy.txt", 12)'`)
	p.prints("", "chmod 200 deploy.txt")
	p.refuses("it cannot be read", "printf x | dd of=deploy.txt conv=notrunc")
	p.prints("new\n", "chmod 600 deploy.txt; echo new >deploy.txt; cat deploy.txt")

	p.bounds.Read, p.bounds.Write, p.bounds.Delete = []string{p.root}, []string{p.root}, []string{p.root}
	p.refuses("Adjutant's own", "cat ~/.config/adjutant/journal.key", "mv ~/.config ~/moved", "echo x >~/.config/adjutant/new")
}

func TestOtherProcessesAreOutOfReach(t *testing.T) {
	p := newProject(t, "r")
	p.bounds.Read = append(p.bounds.Read, "/proc")
	other := exec.Command("sleep", "60")
	other.Env = []string{"KEY=" + secret}
	require.NoError(t, other.Start())
	defer func() { _ = errors.Join(other.Process.Kill(), other.Wait()) }()
	p.refuses("whatever the grants", fmt.Sprintf("cat /proc/%d/environ", other.Process.Pid))
	p.refuses("may signal only", fmt.Sprint("kill -0 ", other.Process.Pid))
	p.prints("cat\n143\n", "cat /proc/self/comm; sleep 60 & kill $!; wait $! 2>/dev/null; echo $?")
}

func TestEverydayPrograms(t *testing.T) {
	p := newProject(t, "rw")
	p.needs("git", "tar", "make", "python3", "bash")
	p.write(".gitignore", ".env\ndeploy.txt\n")
	p.write("Makefile", "all: x y\nx y:\n\t@tr a-z A-Z <src/a.txt >$@\n")
	p.prints("", "git init -q -b main && git add -A && git commit -qm first")
	p.write("src/a.txt", "changed\n")
	p.prints("1\n", "git diff --numstat | cut -f1 && git commit -qam second && git status --short")
	p.prints("changed\n", "tar czf a.tgz src && mkdir out && tar xzf a.tgz -C out && cat out/src/a.txt")
	p.prints("CHANGED\n", "make -s -j2 && cat y")
	p.prints("changed\n600\n", "umask 077; sed -i s/x/y/ src/a.txt && sort src/a.txt >sorted && cat sorted && stat -c %a sorted")
	p.prints("a\nb\nc\n", `bash -c 'cat <(echo a) - <<<b; mkfifo "$TMPDIR/f"; echo c >"$TMPDIR/f" & cat "$TMPDIR/f"'`)
	p.prints("[1, 2] changed\n", `python3 -c '
import multiprocessing, shutil, ssl, subprocess, tempfile
ssl.create_default_context()
with tempfile.TemporaryDirectory() as d, multiprocessing.Pool(2) as pool:
    shutil.copy2("src/a.txt", d)
    print(pool.map(abs, [-1, -2]), subprocess.check_output(["cat", d + "/a.txt"], text=True), end="")'`)

	p.bounds.Write = nil
	p.write("src/a.txt", "again\n")
	p.prints(" M src/a.txt\n+again\n", "git status --short -uno && git diff | tail -n 1")
	p.refuses("needs --allow-write "+p.dir+"/.git/index.lock", "git commit -qam third")
}

func TestOnlyGrantedHostsAreReached(t *testing.T) {
	var strayed atomic.Int32
	granted := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.URL.Path) }))
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayed.Add(1) }))
	defer granted.Close()
	defer other.Close()
	port, otherPort := granted.Listener.Addr().(*net.TCPAddr).Port, other.Listener.Addr().(*net.TCPAddr).Port
	p := newProject(t, "r")
	p.needs("curl", "git", "python3")
	p.refuses(fmt.Sprint("needs --allow-net 127.0.0.1:", port), "curl -s "+granted.URL)

	p.bounds.Net = []string{fmt.Sprint("shop.test:", port), fmt.Sprint("127.0.0.1:", port)}
	p.bounds.Host = func(host string, n int) bool { return n == port && (host == "shop.test" || host == "127.0.0.1") }
	shop := fmt.Sprintf("http://shop.test:%d/a", port)
	p.refuses("needs a grant of its own", "curl -sf "+shop)
	p.bounds.Private = func(int) []netip.Addr { return []netip.Addr{netip.MustParseAddr("127.0.0.1")} }
	for _, way := range []string{"", "--proxytunnel", "--noproxy '*'"} {
		assert.NotEmpty(t, p.prints("/a", "curl -sS "+way+" "+shop).Reached)
		p.refuses(fmt.Sprint("needs --allow-net 127.0.0.1:", otherPort), "curl -sf "+way+" "+other.URL)
	}
	p.refuses("needs --allow-net", "git ls-remote "+other.URL+"/repository")
	p.refuses("UDP", `python3 -c 'import socket; socket.socket(type=socket.SOCK_DGRAM)'`)
	p.refuses("listening", `python3 -c 'import socket; socket.socket().listen()'`)
	assert.Zero(t, strayed.Load())

	service, err := net.Listen("unix", p.dir+"/s")
	require.NoError(t, err)
	defer service.Close()
	p.refuses("another program's socket", "curl -s --noproxy '*' --unix-socket "+p.dir+"/s http://localhost/")
}

func TestNothingIsLeftBehind(t *testing.T) {
	p := newProject(t, "r")
	scratch := strings.TrimSpace(string(p.run(`cd "$TMPDIR"; pwd; mkdir d; touch d/f; chmod 0 d; mkfifo f; (exec >&- 2>&-; exec cat f) & sleep 0.05`).Stdout))
	assert.NoDirExists(t, scratch)
	descriptors := func() int {
		open, err := os.ReadDir("/proc/self/fd")
		require.NoError(t, err)
		return len(open)
	}
	before := descriptors()
	defer debug.SetGCPercent(debug.SetGCPercent(1)) // the thread that forks then starts collections too
	var runs sync.WaitGroup
	for range 20 {
		runs.Go(func() { p.prints("text\n", "cat src/a.txt") })
	}
	runs.Wait()
	assert.LessOrEqual(t, descriptors(), before)
	assert.NoError(t, os.WriteFile(p.root+"/host", nil, 0o600), "the host itself is not confined")
}

// BenchmarkStart runs programs in a project of 10,000 files.
func BenchmarkStart(b *testing.B) {
	p := newProject(b, "rwd")
	for i := range 10_000 {
		p.write(fmt.Sprintf("src/%d/%d.txt", i/100, i), "text\n")
	}
	for _, line := range []string{"true", "grep -rc none src"} {
		for _, unconfined := range []bool{true, false} {
			b.Run(fmt.Sprint(line, "/unconfined=", unconfined), func(b *testing.B) {
				cmd, words := p.command(""), strings.Fields(line)
				cmd.Program, cmd.Args, cmd.Unconfined = words[0], words[1:], unconfined
				for b.Loop() {
					_, err := p.handler.Run(b.Context(), cmd)
					require.NoError(b, err)
				}
			})
		}
	}
}
