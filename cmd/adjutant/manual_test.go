package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/mcp"
)

const (
	repository = "../.."
	// shownFolder is what the manual calls the working directory.
	shownFolder = "/srv/app"
	// examplePatience ends a command that never would, such as a server.
	examplePatience = 2 * time.Minute
)

var (
	fencedBlock  = regexp.MustCompile("(?ms)^```(\\w*) ?(\\w*)\n(.*?)^```$")
	usesCommands = regexp.MustCompile(`(?m)^(\$ )?(adjutant|go run \./cmd/)`)
	statedStatus = regexp.MustCompile(`# exits with (\d+)`)
	policyKey    = regexp.MustCompile(`"(sensitivity_patterns|risk_flow_rules|action_rules|guards|tracking)":`)
)

// An example is a fenced block. Its mark is the word after its language.
type example struct {
	language, mark, text string
	line                 int
}

func examplesOf(t *testing.T, page string) (examples []example) {
	data, err := os.ReadFile(page)
	require.NoError(t, err)
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	for _, at := range fencedBlock.FindAllStringSubmatchIndex(text, -1) {
		examples = append(examples, example{text[at[2]:at[3]], text[at[4]:at[5]], text[at[6]:at[7]], 1 + strings.Count(text[:at[0]], "\n")})
	}
	return examples
}

// TestManual tries each page's examples in order, in one folder.
func TestManual(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts many processes")
	}
	pages, err := filepath.Glob(repository + "/docs/*.md")
	require.NoError(t, err)
	sources, tried := goSources(t), map[string]int{}
	t.Setenv("SHOP_TOKEN", "open-sesame")
	for _, page := range append(pages, repository+"/README.md") {
		name := strings.TrimSuffix(filepath.Base(page), ".md")
		dir := folderFor(t, name)
		for _, e := range examplesOf(t, page) {
			if e.mark == "skip" || (e.language == "sh" || e.language == "console") && !usesCommands.MatchString(e.text) {
				continue
			}
			tried[e.language]++
			t.Run(fmt.Sprintf("%s.md:%d", name, e.line), func(t *testing.T) {
				switch e.language {
				case "sh":
					for command := range strings.Lines(strings.ReplaceAll(e.text, "\\\n", "")) {
						shell(t, dir, command)
					}
				case "console":
					tryTranscript(t, dir, e.text)
				case "ruby":
					tryRuby(t, dir, e)
				case "json", "yaml":
					tryData(t, dir, e)
				case "go":
					assert.True(t, isExcerpt(e.text, sources), "no Go file has these lines in order; put them in an Example:\n%s", e.text)
				}
			})
		}
	}
	for _, language := range []string{"sh", "console", "ruby", "json", "yaml", "go"} {
		assert.Positive(t, tried[language], "no %s block was found", language)
	}
}

// folderFor holds the samples and the page's own files.
func folderFor(t *testing.T, page string) string {
	parent, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	dir := filepath.Join(parent, "app")
	require.NoError(t, os.CopyFS(filepath.Join(dir, "samples"), os.DirFS(repository+"/samples")))
	archive, err := txtar.ParseFile("testdata/manual/" + page + ".txtar")
	if !errors.Is(err, fs.ErrNotExist) {
		require.NoError(t, err)
		require.NoError(t, txtar.Write(archive, dir))
	}
	return dir
}

// shell runs a command, which must succeed unless a comment says "exits with N".
func shell(t *testing.T, dir, command string) (output string) {
	_, err := exec.LookPath("sh")
	needs(t, "a POSIX shell", err)
	command = strings.NewReplacer("go run ./cmd/", "", "/mnt/elsewhere", "..").Replace(command)
	if strings.Contains(command, "adjutant-verify") {
		verifier := filepath.Join(dir, "../adjutant-verify")
		built, err := exec.Command("go", "build", "-o", verifier, "../adjutant-verify").CombinedOutput()
		require.NoError(t, err, "%s", built)
	}
	ctx, cancel := context.WithTimeout(t.Context(), examplePatience)
	defer cancel()
	process := exec.CommandContext(ctx, "sh", "-c", command)
	home := filepath.Dir(dir)
	process.Dir, process.WaitDelay = dir, time.Second
	process.Env = append(os.Environ(), "HOME="+home, "XDG_CONFIG_HOME="+home, "AppData="+home, "PATH="+home+string(os.PathListSeparator)+os.Getenv("PATH"))
	printed, err := process.CombinedOutput()
	want := "0"
	if stated := statedStatus.FindStringSubmatch(command); stated != nil {
		want = stated[1]
	}
	require.Equal(t, want, strconv.Itoa(process.ProcessState.ExitCode()), "%s\n%s%v", command, printed, cmp.Or(ctx.Err(), err))
	return strings.ReplaceAll(string(printed), dir, shownFolder)
}

func tryTranscript(t *testing.T, dir, transcript string) {
	for _, step := range strings.Split("\n"+strings.ReplaceAll(transcript, "\\\n", ""), "\n$ ")[1:] {
		command, want, _ := strings.Cut(step, "\n")
		assert.Equal(t, strings.TrimSpace(want), strings.TrimSpace(shell(t, dir, command)), command)
	}
}

// tryRuby runs a script by itself or, if it is marked "gateway", among the reference servers.
func tryRuby(t *testing.T, dir string, e example) {
	if e.mark != "gateway" {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "example.rb"), []byte(e.text), 0o600))
		shell(t, dir, "adjutant run --allow-read . --allow-write . --allow-delete . example.rb")
		return
	}
	data, servers := referenceServers(t)
	r := goAgent(t, "", "--servers", servers, "--on-ask", "allow").ruby(e.text)
	assert.False(t, r.Failed, r.Text)
	assert.FileExists(t, filepath.Join(data, "memory.jsonl"))
}

// tryData loads a list of servers or a policy, which any YAML is. Other JSON need only parse.
func tryData(t *testing.T, dir string, e example) {
	file := filepath.Join(dir, "example."+e.language)
	require.NoError(t, os.WriteFile(file, []byte(e.text), 0o600))
	var err error
	switch {
	case strings.Contains(e.text, `"mcpServers"`):
		_, err = mcp.LoadConfig(file)
	case e.language == "yaml" || policyKey.MatchString(e.text):
		_, err = ifc.LoadPolicy(file)
	default:
		err = json.Unmarshal([]byte(e.text), new(any))
	}
	assert.NoError(t, err)
}

// goSources gives the code of each Go file, less its comment lines, which nothing compiles.
func goSources(t *testing.T) (sources []string) {
	comment := regexp.MustCompile(`(?m)^\s*//.*`)
	require.NoError(t, filepath.WalkDir(repository, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{"testdata", "node_modules", ".git"}, entry.Name()):
			return fs.SkipDir
		case filepath.Ext(path) != ".go":
			return nil
		}
		data, err := os.ReadFile(path)
		sources = append(sources, comment.ReplaceAllString(string(data), ""))
		return err
	}))
	return sources
}

func isExcerpt(excerpt string, sources []string) bool {
	var lines []string
	for line := range strings.Lines(excerpt) {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "//" {
			lines = append(lines, strings.ReplaceAll(regexp.QuoteMeta(strings.Join(words, " ")), " ", `\s+`))
		}
	}
	pattern := regexp.MustCompile("(?s)" + strings.ReplaceAll(strings.Join(lines, ".*"), "…", ".*"))
	return slices.ContainsFunc(sources, pattern.MatchString)
}

func TestAnExcerptKeepsItsSourcesOrder(t *testing.T) {
	sources := []string{"a := f(1,  2)\ncheck()\nb := g()\n", "c := h()\n"}
	assert.True(t, isExcerpt("a := f(1, …)\n\nb := g()\n", sources))
	assert.False(t, isExcerpt("b := g()\na := f(1, 2)\n", sources))
	assert.False(t, isExcerpt("b := g()\nc := h()\n", sources))
}
