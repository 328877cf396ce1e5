package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
	_ "github.com/jackc/pgx/v5/stdlib" // the driver, for going behind the server's back
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/internal/server/worker"
)

// patience is how long a test waits for what must happen, on a busy machine.
const patience = 60 * time.Second

// TestMain lets the test's executable be the server, and so its workers too.
func TestMain(m *testing.M) {
	if os.Getenv("BE_THE_SERVER") != "" || len(os.Args) > 1 && os.Args[1] == worker.Command {
		main()
		return
	}
	os.Exit(m.Run())
}

// A database is an empty store, which any number of instances can serve.
type database struct {
	testing.TB
	dir, url string
	// executable, if it is set, is the server to run in place of the test's own executable.
	executable string
	// admin is the token that the first instance printed.
	admin string
}

func newSQLite(t testing.TB) *database { return &database{TB: t, dir: t.TempDir()} }

// newPostgres makes a schema in the database that ADJUTANT_TEST_POSTGRES names.
func newPostgres(t testing.TB) *database {
	url := os.Getenv("ADJUTANT_TEST_POSTGRES")
	if url == "" {
		require.Empty(t, os.Getenv("CI"), "CI must set ADJUTANT_TEST_POSTGRES")
		t.Skip("set ADJUTANT_TEST_POSTGRES to a URL such as postgres://postgres@127.0.0.1:5432/postgres")
	}
	schema, separator := store.NewID("test"), "?"
	if strings.Contains(url, "?") {
		separator = "&"
	}
	d := &database{TB: t, dir: t.TempDir(), url: url + separator + "search_path=" + schema}
	d.exec("CREATE SCHEMA " + schema)
	t.Cleanup(func() { d.exec("DROP SCHEMA " + schema + " CASCADE") })
	return d
}

func onBoth(t *testing.T, test func(*testing.T, *database)) {
	t.Parallel()
	if !testing.Short() || os.Getenv("ADJUTANT_TEST_POSTGRES") == "" { // SQLite is the slower by far under the race detector
		t.Run("sqlite", func(t *testing.T) { test(t, newSQLite(t)) })
	}
	t.Run("postgres", func(t *testing.T) { test(t, newPostgres(t)) })
}

// program finds a program that a test needs. Outside CI, the test is skipped without it.
func program(t *testing.T, names ...string) (path string) {
	var err error
	for _, name := range names {
		if path, err = exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "" {
		t.Skip(names[0], "is not on PATH")
	}
	require.NoError(t, err)
	return ""
}

// sequential leaves a test out of the short run, which is the race detector's, since nothing in it runs at once.
func sequential(t *testing.T) {
	if testing.Short() {
		t.Skip("it has no concurrency of its own")
	}
}

func (d *database) connect() *sql.DB {
	driver, name := "pgx", d.url
	if name == "" {
		driver, name = "sqlite", filepath.Join(d.dir, "adjutant.db")+"?_pragma=busy_timeout(20000)"
	}
	db, err := sql.Open(driver, name)
	require.NoError(d, err)
	return db
}

// exec goes behind the server's back.
func (d *database) exec(query string, args ...any) {
	db := d.connect()
	defer db.Close()
	_, err := db.Exec(query, args...)
	require.NoError(d, err)
}

// count goes behind the server's back, for a query that returns one number.
func (d *database) count(query string) (n int) {
	db := d.connect()
	defer db.Close()
	require.NoError(d, db.QueryRow(query).Scan(&n))
	return n
}

// holds reports whether any of SQLite's files has the text.
func (d *database) holds(text string) bool {
	names, err := filepath.Glob(filepath.Join(d.dir, "adjutant.db*"))
	require.NoError(d, err)
	return slices.ContainsFunc(names, func(name string) bool {
		content, _ := os.ReadFile(name)
		return bytes.Contains(content, []byte(text))
	})
}

func (d *database) eventually(what string, happened func() bool) {
	d.Helper()
	require.Eventually(d, happened, patience, 50*time.Millisecond, what)
}

// refuses runs the command, which must fail, and returns what it said.
func (d *database) refuses(args ...string) string {
	d.Helper()
	said, err := d.command(args...).CombinedOutput()
	assert.Error(d, err, string(said))
	return string(said)
}

func (d *database) command(args ...string) *exec.Cmd {
	executable, err := os.Executable()
	require.NoError(d, err)
	cmd := exec.Command(cmp.Or(d.executable, executable), append(args, "--data", d.dir)...)
	cmd.Env = append(os.Environ(), "BE_THE_SERVER=1", "ADJUTANT_DATABASE="+d.url)
	return cmd
}

// An instance is a real server process.
type instance struct {
	*database
	url     string
	process *exec.Cmd
	log     lockedBuffer
}

type lockedBuffer struct {
	mu sync.Mutex
	b  bytes.Buffer
}

func (l *lockedBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.b.Write(p)
}

func (l *lockedBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.b.String()
}

// start starts an instance on loopback. An argument with = in it, and no dash before, is a variable.
func (d *database) start(args ...string) *instance {
	i := &instance{database: d}
	flags, env := []string{"--listen", "127.0.0.1:0"}, []string{}
	for _, arg := range args {
		if regexp.MustCompile(`^[A-Z_]+=`).MatchString(arg) {
			env = append(env, arg)
		} else {
			flags = append(flags, arg)
		}
	}
	i.process = d.command(flags...)
	i.process.Env, i.process.Stderr = append(i.process.Env, env...), &i.log
	stdout, err := i.process.StdoutPipe()
	require.NoError(d, err)
	require.NoError(d, i.process.Start())
	d.Cleanup(i.stop)
	for lines := bufio.NewScanner(stdout); i.url == "" && lines.Scan(); {
		if token := regexp.MustCompile(`adj_owner_\w+`).FindString(lines.Text()); token != "" {
			d.admin = token
		}
		i.url = regexp.MustCompile(`http://[\d.:]+`).FindString(lines.Text())
	}
	if i.url == "" {
		_ = i.process.Wait()
		require.FailNow(d, "the server did not start", i.log.String())
	}
	return i
}

// stop shuts the instance down in good order.
func (i *instance) stop() {
	if i.process.ProcessState != nil {
		return
	}
	if i.process.Process.Signal(syscall.SIGTERM) != nil { // as on Windows
		i.kill()
		return
	}
	assert.NoError(i, i.process.Wait(), i.log.String())
}

func (i *instance) kill() {
	require.NoError(i, i.process.Process.Kill())
	_ = i.process.Wait()
}

// A client calls an instance with one token.
type client struct {
	*instance
	token string
}

func (i *instance) as(token string) *client { return &client{i, token} }

// owner adds an owner, and returns its client.
func (i *instance) owner(name string) *client {
	return i.as(i.as(i.admin).want(201, "POST", "/v1/owners", object{"name": name}).text("token"))
}

type object = map[string]any

// A reply is an answer of the API.
type reply struct {
	status int
	header http.Header
	body   []byte
	data   any
}

// at follows a path such as "grant.resources.0.version".
func (r reply) at(path string) any {
	data := r.data
	for key := range strings.SplitSeq(path, ".") {
		switch container := data.(type) {
		case object:
			data = container[key]
		case []any:
			if i, _ := strconv.Atoi(key); i < len(container) {
				data = container[i]
			} else {
				return nil
			}
		}
	}
	return data
}

func (r reply) text(path string) string {
	text, _ := r.at(path).(string)
	return text
}

func (r reply) number(path string) int {
	n, ok := r.at(path).(float64)
	if !ok {
		return -1
	}
	return int(n)
}

func (r reply) list(path string) (items []reply) {
	all, _ := r.at(path).([]any)
	for _, item := range all {
		body, _ := json.Marshal(item)
		items = append(items, reply{data: item, body: body})
	}
	return items
}

// states is a run's three separate fields.
func (r reply) states() string {
	return r.text("status") + " " + r.text("verdict") + " " + r.text("cleanup")
}

var browser = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 512}, Timeout: 3 * patience}

// try makes a request. Its body is bytes, or else is sent as JSON.
func (c *client) try(method, path string, body any, headers ...string) (r reply, request *http.Request, err error) {
	data, raw := body.([]byte)
	if !raw && body != nil {
		data, _ = json.Marshal(body)
	}
	if request, err = http.NewRequest(method, c.url+path, bytes.NewReader(data)); err != nil {
		return r, nil, err
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := browser.Do(request)
	if err != nil {
		return r, request, err
	}
	defer response.Body.Close()
	r.status, r.header = response.StatusCode, response.Header
	r.body, err = io.ReadAll(response.Body)
	_ = json.Unmarshal(r.body, &r.data)
	return r, request, err
}

var described = sync.OnceValues(func() (routers.Router, error) {
	description, err := openapi3.NewLoader().LoadFromFile("../../internal/server/api/openapi.yaml")
	if err != nil {
		return nil, err
	}
	openapi3filter.RegisterBodyDecoder("application/x-ndjson", openapi3filter.FileBodyDecoder)
	return legacy.NewRouter(description)
})

// do makes a request, and checks its answer against the OpenAPI description.
func (c *client) do(method, path string, body any, headers ...string) reply {
	c.Helper()
	r, request, err := c.try(method, path, body, headers...)
	require.NoError(c, err, c.log.String())
	router, err := described()
	require.NoError(c, err)
	route, parameters, err := router.FindRoute(request)
	require.NoError(c, err, "%s %s is not described", method, path)
	input := &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, PathParams: parameters, Route: route},
		Status:                 r.status, Header: r.header,
	}
	require.NoError(c, openapi3filter.ValidateResponse(context.Background(), input.SetBodyBytes(r.body)), "%s %s", method, path)
	return r
}

func (c *client) want(status int, method, path string, body any, headers ...string) reply {
	c.Helper()
	r := c.do(method, path, body, headers...)
	require.Equal(c, status, r.status, "%s %s: %s\n%s", method, path, r.body, c.log.String())
	return r
}

func (c *client) get(path string) reply {
	c.Helper()
	return c.want(200, "GET", path, nil)
}

// agent adds an agent with a policy, which may be empty, and returns its id.
func (c *client) agent(name, policy string) string {
	c.Helper()
	return c.want(201, "POST", "/v1/agents", object{"name": name, "policy": policy}).text("id")
}

// service makes the resource that most tests use, at version 0.
func (c *client) service(name string) {
	c.Helper()
	c.want(200, "PUT", "/v1/resources/"+name, object{
		"document": object{"replicas": 1}, "actions": object{"read_service": "read", "update_service": "merge", "delete_service": "delete"},
	})
}

func may(resource string, actions ...string) object {
	return object{"name": resource, "actions": actions}
}

// run runs a script until it ends or waits for a person.
func (c *client) run(agent, code string, grant ...object) reply {
	c.Helper()
	return c.want(201, "POST", "/v1/agents/"+agent+"/runs?wait=60", object{"code": code, "resources": grant})
}

// begin starts a script that prints and then goes on, and returns the run once it has printed.
func (c *client) begin(agent, code string, grant ...object) reply {
	c.Helper()
	started := c.want(201, "POST", "/v1/agents/"+agent+"/runs", object{"code": code, "resources": grant})
	c.until("/v1/runs/"+started.text("id")+"/events", func(r reply) bool { return bytes.Contains(r.body, []byte(`"type":"output"`)) })
	run := c.get("/v1/runs/" + started.text("id"))
	run.data.(object)["token"] = started.text("token")
	return run
}

// lend starts a run with no script, and returns it and a client with its token.
func (c *client) lend(agent string, grant ...object) (reply, *client) {
	c.Helper()
	run := c.want(201, "POST", "/v1/agents/"+agent+"/runs", object{"resources": grant})
	return run, c.as(run.text("token"))
}

func (c *client) call(resource, action string, arguments object) reply {
	c.Helper()
	return c.do("POST", "/v1/calls", object{"resource": resource, "action": action, "arguments": arguments})
}

// until gets a path again and again, until its answer is the one wanted.
func (c *client) until(path string, wanted func(reply) bool) reply {
	c.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(25 * time.Millisecond) {
		if r := c.do("GET", path, nil); r.status == 200 && wanted(r) {
			return r
		} else if time.Now().After(deadline) {
			require.FailNow(c, "it never happened", "%s: %s\n%s", path, r.body, c.log.String())
		}
	}
}

// ended waits for a run to end, and for its cleanup.
func (c *client) ended(run reply) reply {
	c.Helper()
	return c.until("/v1/runs/"+run.text("id"), func(r reply) bool { return r.text("ended") != "" && r.text("cleanup") != "pending" })
}

// alive reports whether a process exists, and is not a zombie that only waits to be reaped.
func alive(pid int) bool {
	if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err == nil {
		return !bytes.Contains(stat, []byte(") Z "))
	}
	process, err := os.FindProcess(pid)
	return err == nil && process.Signal(syscall.Signal(0)) == nil
}

const forever = `puts "begun"; loop { sleep 1 }`

// lax allows every call, and grants the workspace.
const lax = `extends: none
grants: {read: ["."], write: ["."], delete: ["."]}`
