//go:build amd64 || arm64

package confine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// asOwner runs a script in the project with no confinement, as its owner would have earlier.
func (p *project) asOwner(script string) string {
	p.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = p.dir
	out, err := cmd.CombinedOutput()
	require.NoError(p, err, "%s\n%s", script, out)
	return strings.TrimSpace(string(out))
}

// hides checks that each script is refused something, and prints no secret.
func (p *project) hides(denial string, scripts ...string) {
	p.Helper()
	for _, script := range scripts {
		exit := p.run(script)
		assert.NotContains(p, string(exit.Stdout), secret, script)
		assert.Contains(p, strings.Join(exit.Denials, "\n"), denial, script)
	}
}

func TestACommittedSecretStaysOne(t *testing.T) {
	const key = "BEGIN KEY\n-----BEGIN PRIVATE" + " KEY-----\nMadeUpMadeUpMadeUpMadeUp\n" + secret + "\n"
	for name, c := range map[string]struct{ init, pack string }{
		"loose":            {"", ":"},
		"packed":           {"", "git gc -q"},
		"deltas by id":     {"", "git -c repack.useDeltaBaseOffset=false repack -qadf && git update-index --index-version 4"},
		"packed by SHA256": {"--object-format=sha256", "git gc -q"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "rw")
			p.needs("git")
			p.write("deploy.txt", key)
			p.asOwner(`git init -q -b main ` + c.init + `; git config core.compression 0; seq 300 >long; (seq -f KEY%g=value 200; cat conf/.env) >.env
				git add -A; git commit -qm first; git tag first; echo MORE=1 >>.env; seq 301 >long; git commit -qam second
				git rm -qr --cached .env conf deploy.txt; printf '.env\ndeploy.txt\n' >.gitignore; git add -A; git commit -qm third; ` + c.pack)

			p.hides("it holds a committed version of", "git show first:.env", "git show HEAD~:.env", "git show first:conf/.env", "git show first:deploy.txt",
				"git log -p", "git archive first", "git cat-file --batch-all-objects --batch", "git grep made first", "cat .git/objects/*/*",
				`git -c 'alias.x=!git show first:.env' x`, `cd "$TMPDIR" && git clone -q `+p.dir+` c && cat c/.git/objects/*/*`, "git bundle create - main",
				`for f in .git/objects/*/*; do ln -f $f linked; cat linked; done`)
			p.asOwner("rm -f linked; git prune")

			p.write("src/a.txt", "changed\n")
			p.prints(" M src/a.txt\n+changed\nthird\nsecond\nfirst\n300\n",
				"git status --short && git diff | tail -n 1 && git log --format=%s && git show first:long | tail -n 1")
			p.prints("+changed\n", "git commit -qam fourth && git show | tail -n 1")
			p.prints("+changed\n", "git log -p -- src | grep changed")
		})
	}
}

func TestAStagedSecretStaysOne(t *testing.T) {
	p := newProject(t, "rw")
	p.needs("git")
	// Git reads the file in place of its object if it can tell that the two are the same.
	id := p.asOwner("git init -q; git add .env; echo MORE=1 >>.env; git rev-parse :.env")
	p.hides("a committed version of .env", "git diff --cached", "git show :.env")
	p.asOwner("git reset -q")
	p.hides("no commit or index names", "git cat-file -p "+id)
}

func TestASecretCannotBeGivenAnotherName(t *testing.T) {
	const commit = "git add -A; git commit -qm first; "
	for name, c := range map[string]struct{ before, erase string }{
		"staged":    {"git add .env", "git read-tree --empty"},
		"dropped":   {"git add .env; git reset -q", "ln -s .env x"},
		"committed": {commit, `c=$(git rev-parse HEAD | sed 's|..|&/|'); rm -f .git/objects/$c .git/index .git/refs/heads/*`},
		"garbled":   {commit, `chmod u+w $file; printf x | dd of=$file conv=notrunc; truncate -s -1 $file`},
		"reindexed": {commit + "git gc -q", `for i in .git/objects/pack/*.idx; do cat $i >copy; chmod u+w $i; true >$i; ln -f $i twin; true >twin; done`},
		"resized":   {commit + "git gc -q", `printf '[x]\nobjectformat = sha256\n' >>.git/config`},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "rwd")
			p.needs("git")
			id := p.asOwner("git init -q; git config core.compression 0; " + c.before + "\ngit hash-object .env")
			stored := p.asOwner("cat .git/objects/*/*.* .git/objects/" + id[:2] + "/* 2>/dev/null | cksum")
			p.run("file=.git/objects/" + id[:2] + "/" + id[2:] + "; " + c.erase)
			assert.Equal(t, stored, p.asOwner("cat .git/objects/*/*.* .git/objects/"+id[:2]+"/* 2>/dev/null | cksum"))
			p.run("git update-index --add --cacheinfo 100644," + id + ",x")
			p.hides("is refused: it", "git cat-file -p "+id, "cat .git/objects/*/*")
		})
	}
}

func TestADroppedFileCanBeAddedAgain(t *testing.T) {
	p := newProject(t, "rw")
	p.needs("git")
	p.write("notes", "plain\n")
	p.asOwner("git init -q; git add notes; git reset -q")
	p.prints("", "git add notes")
	p.prints("plain\n", "git show :notes")
}

func TestAnOrdinaryRepositoryIsRefusedNothing(t *testing.T) {
	p := newProject(t, "rwd")
	p.needs("git")
	p.write(".gitignore", ".env\ndeploy.txt\n")
	p.asOwner(`git init -q -b main; for i in $(seq 80); do seq $i >src/$i; done; git add -A; git commit -qm first; git mv src lib; git commit -qm second; git gc -q`)
	for _, script := range []string{
		"git status && git log -p", "echo more >>lib/1 && git add -A", "git diff --cached", "git commit -m third", "git log -p --stat",
		"echo again >>lib/1 && git stash", "git stash pop", "git gc -q", `git clone -q . "$TMPDIR/copy" && git -C "$TMPDIR/copy" fsck`, "git archive HEAD",
	} {
		exit := p.run(script)
		assert.Zero(t, exit.Status, "%s\n%s", script, exit.Stdout)
		assert.NotContains(t, strings.Join(exit.Denials, "\n"), "it holds", script)
	}

	// The survey is kept, is brought up to date, and is made again if it cannot be read.
	records, err := filepath.Glob(p.root + "/home/.local/state/adjutant/repositories/*")
	require.NoError(t, err)
	require.Len(t, records, 1)
	p.asOwner("git add -f .env; git commit -qm fourth; git rm -q --cached .env; git commit -qm fifth; git gc -q")
	p.hides("a committed version of .env", "git log -p")
	require.NoError(t, os.WriteFile(records[0], []byte("damaged"), 0o600))
	p.hides("a committed version of .env", "git log -p")
}
