package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/joho/godotenv"

	"github.com/adjutant/adjutant/internal/lazy"
)

// harmlessKeys describe a server, or let a client ask less. Ignoring them grants nothing.
var harmlessKeys = strings.Fields(`alwaysallow alwaysload autoapprove autostart comment description dev gallery icon name
	required source supportsparalleltoolcalls title trust version`)

// restrictingKey matches the other keys that may hold a server back.
var restrictingKey = lazy.Regexp(`sandbox|deny|denied|block|disable|disallow|exclude|forbid|restrict|readonly|allow|permission|whitelist|blacklist|filter`)

// An entry is one server's object while it is being read.
type entry struct {
	*file
	Server
	// unread holds the keys that nothing has taken yet.
	unread table
}

// server reads one entry, and reports whether it is switched on.
func (f *file) server(name string, value any) (_ Server, enabled bool) {
	e := &entry{file: f, Server: Server{Name: name}, unread: maps.Clone(asTable(value))}
	if e.unread == nil {
		_, isComment := value.(string)
		return Server{Err: errors.New(`write an object, such as {"command": "…"}`)}, !isComment || !strings.ContainsAny(name, "/_$")
	}
	if e.flag("disabled", false) || !e.flag("enabled", true) {
		return Server{}, false
	}
	e.readCommand()
	e.readAddress()
	e.readSignIn()
	e.readTools()
	e.readTimeouts()
	e.judgeUnread()
	return e.Server, !e.isThisGateway()
}

func (e *entry) fail(format string, args ...any) {
	if e.Err == nil {
		e.Err = fmt.Errorf(format, args...)
	}
}

// take returns the value of a key, however it is spelt, and marks the key as read.
func (e *entry) take(key string) any {
	for _, have := range slices.Sorted(maps.Keys(e.unread)) {
		if spelling(have) == spelling(key) {
			value := e.unread[have]
			delete(e.unread, have)
			return value
		}
	}
	return nil
}

func (e *entry) flag(key string, otherwise bool) bool {
	switch value := e.take(key); strings.ToLower(fmt.Sprint(value)) {
	case "true":
		return true
	case "false":
		return false
	default:
		if value != nil {
			e.fail("write true or false for %q", key)
		}
		return otherwise
	}
}

// text returns a string, number or boolean as text, with its variables expanded.
func (e *entry) text(key string, value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		text, err := e.expand(value)
		if err != nil {
			e.fail("%w", err)
		}
		return text
	case json.Number, int64, float64, bool:
		return fmt.Sprint(value)
	}
	e.fail("write text in quotes for %q", key)
	return ""
}

func (e *entry) takeText(keys ...string) (text string) {
	for _, key := range keys {
		text = cmp.Or(text, e.text(key, e.take(key)))
	}
	return text
}

// list returns nil only for a key that is absent, since an empty list may allow nothing.
func (e *entry) list(key string, value any) []string {
	elements, ok := value.([]any)
	if !ok {
		if value != nil {
			e.fail("write a list for %q", key)
		}
		return nil
	}
	texts := make([]string, len(elements))
	for i, element := range elements {
		texts[i] = e.text(key, element)
	}
	return texts
}

// eachPair visits the members of an object of text, except those that are null.
func (e *entry) eachPair(key string, visit func(name, value string)) {
	value := e.take(key)
	pairs := asTable(value)
	if pairs == nil && value != nil {
		e.fail("write an object for %q", key)
	}
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		if pairs[name] != nil {
			visit(name, e.text(key+"."+name, pairs[name]))
		}
	}
}

func set(table *map[string]string, name, value string) {
	if *table == nil {
		*table = map[string]string{}
	}
	(*table)[name] = value
}

func (e *entry) absolute(name string) string {
	if name = ExpandHome(name); name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(e.base, name)
}

func (e *entry) readCommand() {
	e.Command, e.Args = ExpandHome(e.takeText("command")), e.list("args", e.take("args"))
	e.Dir, e.EnvFile = e.absolute(e.takeText("cwd")), e.absolute(e.takeText("envFile"))
	if e.Dir == "" && e.Command != "" && e.base != filepath.Dir(e.path) {
		e.Dir = e.base // an editor starts a project's servers in the project
	}
	if e.EnvFile != "" {
		text, err := readText(e.EnvFile)
		if err != nil {
			e.fail("cannot read its envFile: %w", err)
		} else if e.Env, err = godotenv.UnmarshalBytes(text); err != nil { // whose message quotes the file
			e.fail("its envFile %s is not a list of NAME=value lines", e.EnvFile)
		}
	}
	passed, _ := e.take("env_vars").([]any)
	for _, variable := range passed {
		if described := asTable(variable); described != nil {
			variable = described["name"]
		}
		name := e.text("env_vars", variable)
		if value, ok := os.LookupEnv(name); ok {
			set(&e.Env, name, value)
		}
	}
	e.eachPair("env", func(name, value string) { set(&e.Env, name, value) })
}

func (e *entry) readAddress() {
	e.URL = e.takeText("url", "serverUrl", "httpUrl")
	switch kind := e.takeText("type", "transport", "transportType"); spelling(kind) {
	case "sse":
		e.SSE = true
	case "", "stdio", "local", "http", "streamablehttp", "remote":
	default:
		e.fail("its type is %q, and only stdio, http and sse are supported", kind)
	}
	header := func(name, value string) { set(&e.Headers, name, value) }
	e.eachPair("headers", header)
	e.eachPair("http_headers", header)
	e.eachPair("env_http_headers", func(name, variable string) {
		if value := os.Getenv(variable); value != "" {
			header(name, value)
		}
	})
	token := e.takeText("bearer_token")
	if variable := e.takeText("bearer_token_env_var"); variable != "" {
		if token = os.Getenv(variable); token == "" {
			e.fail("the variable %s, which holds its token, is not set", variable)
		}
	}
	if token != "" {
		header("Authorization", "Bearer "+token)
	}
}

func (e *entry) readSignIn() {
	e.Scopes = e.list("scopes", e.take("scopes"))
	for _, key := range []string{"oauth", "auth"} {
		t := asTable(e.take(key))
		e.ClientID = cmp.Or(e.ClientID, e.text(key, t.get("clientId")))
		e.ClientSecret = cmp.Or(e.ClientSecret, e.text(key, t.get("clientSecret")))
		if port := e.text(key, t.get("callbackPort")); port != "" {
			number, err := strconv.ParseUint(port, 10, 16)
			if err != nil {
				e.fail("write a port's number for callbackPort")
			}
			e.CallbackPort = int(number)
		}
		if spaced, ok := t.get("scopes").(string); ok {
			e.Scopes = append(e.Scopes, strings.Fields(spaced)...)
		} else {
			e.Scopes = append(e.Scopes, e.list("scopes", t.get("scopes"))...)
		}
	}
}

func (e *entry) readTools() {
	// Codex has a table of settings for each tool, where Copilot has a list of names.
	if settings := asTable(e.unread.get("tools")); settings != nil {
		e.take("tools")
		for _, tool := range slices.Sorted(maps.Keys(settings)) {
			for key, value := range asTable(settings[tool]) {
				if key != "enabled" {
					e.unread["tools."+tool+"."+key] = value
				} else if enabled, _ := value.(bool); !enabled {
					e.DisabledTools = append(e.DisabledTools, tool)
				}
			}
			if settings[tool] == false {
				e.DisabledTools = append(e.DisabledTools, tool)
			}
		}
	}
	for _, key := range []string{"enabledTools", "includeTools", "allowedTools", "tools"} {
		names := e.list(key, e.take(key))
		switch {
		case names == nil:
		case e.EnabledTools != nil:
			e.fail("it has two lists of the tools to allow: keep one")
		default:
			e.EnabledTools = names
		}
	}
	for _, key := range []string{"disabledTools", "excludeTools", "disallowedTools", "blockedTools"} {
		e.DisabledTools = slices.Concat(e.DisabledTools, e.list(key, e.take(key)), e.list(key, e.root.get(key)))
	}
}

func (e *entry) readTimeouts() {
	duration := func(key string, unit time.Duration) time.Duration {
		text := e.takeText(key)
		n, err := strconv.ParseFloat(cmp.Or(text, "0"), 64)
		if err != nil || n < 0 || n >= 1e9 || math.IsNaN(n) {
			e.fail("write a number for %q", key)
			return 0
		}
		return time.Duration(n * float64(unit))
	}
	e.StartTimeout = cmp.Or(duration("startup_timeout_sec", time.Second), duration("startup_timeout_ms", time.Millisecond))
	timeout := duration("timeout", time.Second)
	if timeout >= 1000*time.Second { // some clients count seconds, and others milliseconds
		timeout /= 1000
	}
	e.CallTimeout = cmp.Or(duration("tool_timeout_sec", time.Second), timeout)
}

// judgeUnread refuses an entry that a client would hold back in a way that is not
// applied here, and notes any other key that has no effect.
func (e *entry) judgeUnread() {
	if e.unread.get("sandboxEnabled") == false {
		e.take("sandbox")
	}
	for _, key := range slices.Sorted(maps.Keys(e.unread)) {
		value, name := e.unread[key], spelling(key)
		switch {
		case value == nil, slices.Contains(harmlessKeys, name), strings.IndexAny(key, "_$/") == 0:
		case !restrictingKey().MatchString(name) || strings.HasPrefix(key, "tools."):
			e.Notes = append(e.Notes, fmt.Sprintf("%q has no effect here", key))
		case value != false || strings.Contains(name, "allow"):
			e.fail("%q restricts it in a way that Adjutant cannot apply: remove the key to run it without that", key)
		}
	}
}

// isThisGateway reports whether the entry starts a gateway on this same file, as it
// does when a client and the gateway share their settings. That would never end.
func (e *entry) isThisGateway() bool {
	own, err := os.Stat(e.path)
	if err != nil || !slices.Contains(e.Args, "mcp") {
		return false
	}
	for i, arg := range e.Args {
		name, joined := strings.CutPrefix(arg, "--servers=")
		if !joined && (i == 0 || e.Args[i-1] != "--servers") {
			continue
		}
		if name = ExpandHome(name); !filepath.IsAbs(name) {
			name = filepath.Join(e.Dir, name)
		}
		if named, err := os.Stat(name); err == nil && os.SameFile(own, named) {
			return true
		}
	}
	return false
}
