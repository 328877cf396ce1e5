package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"
)

// A provider is an MCP server behind OAuth, with its authorization server. Each refresh token works once.
type provider struct {
	*httptest.Server
	mu                sync.Mutex
	issued            int
	challenge, access string
}

func newProvider(t *testing.T) *provider {
	p, mux := new(provider), http.NewServeMux()
	p.Server = httptest.NewServer(mux)
	t.Cleanup(p.Close)
	answer := func(w http.ResponseWriter, status int, body map[string]any) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		assert.NoError(t, json.NewEncoder(w).Encode(body))
	}
	mux.HandleFunc("/metadata", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, map[string]any{"resource": p.URL + "/mcp", "authorization_servers": []string{p.URL}})
	})
	mux.HandleFunc("/.well-known/oauth-authorization-server", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, map[string]any{
			"issuer": p.URL, "authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/token", "registration_endpoint": p.URL + "/register",
			"response_types_supported": []string{"code"}, "code_challenge_methods_supported": []string{"S256"},
		})
	})
	mux.HandleFunc("/register", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusCreated, map[string]any{"client_id": "client", "token_endpoint_auth_method": "none"})
	})
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.challenge = r.FormValue("code_challenge")
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=code&state="+r.FormValue("state"), http.StatusFound)
	})
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		assert.Equal(t, p.URL+"/mcp", r.FormValue("resource"))
		if r.FormValue("refresh_token") != fmt.Sprint("refresh-token-", p.issued) && oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) != p.challenge {
			answer(w, http.StatusBadRequest, map[string]any{"error": "invalid_grant"})
			return
		}
		p.issued++
		p.access = fmt.Sprint("access-token-", p.issued)
		answer(w, http.StatusOK, map[string]any{"access_token": p.access, "token_type": "Bearer", "expires_in": 3600, "refresh_token": fmt.Sprint("refresh-token-", p.issued)})
	})
	server := sdk.NewServer(&sdk.Implementation{Name: "shop"}, nil)
	sdk.AddTool(server, &sdk.Tool{Name: "header"}, func(_ context.Context, r *sdk.CallToolRequest, in struct{ Name string }) (*sdk.CallToolResult, any, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: r.Extra.Header.Get(in.Name)}}}, nil, nil
	})
	inner := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: true})
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		known := p.access != "" && r.Header.Get("Authorization") == "Bearer "+p.access
		p.mu.Unlock()
		if !known {
			w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="`+p.URL+`/metadata"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		inner.ServeHTTP(w, r)
	})
	return p
}

// revoke ends the access token and, with all, the refresh token too.
func (p *provider) revoke(all bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.access = ""
	if all {
		p.issued++
	}
}

func TestSigningInToAServer(t *testing.T) {
	home, p := ownHome(t), newProvider(t)
	servers := writeJSON(t, filepath.Join(t.TempDir(), "servers.json"), map[string]any{"mcpServers": map[string]any{"shop": map[string]any{"url": p.URL + "/mcp"}}})
	flags := []string{"--servers", servers, "--on-ask", "allow", "--allow-read", home}
	const call, called, advice = `Shop.header(Name: "Content-Type")`, `=> "application/json"`, "adjutant mcp login shop --servers FILE"
	a := goAgent(t, "", flags...)
	assert.Contains(t, a.ruby(call).Text, advice)

	login, log := exec.Command("adjutant", "mcp", "login", "shop", "--servers", servers, "--no-browser"), new(transcript)
	login.Stderr = log
	require.NoError(t, login.Start())
	page, err := http.Get(log.await(t, `(http://\S+/authorize\S+)\n`)[1])
	require.NoError(t, err)
	require.NoError(t, page.Body.Close())
	require.NoError(t, login.Wait(), log.text)
	assert.Equal(t, called, a.ruby(call).Text, "a gateway that is running finds the tokens")

	other := goAgent(t, "", flags...)
	assert.Equal(t, called, other.ruby(call).Text) // it has started before any token is revoked
	for _, each := range []agent{a, other, a} {
		p.revoke(false)
		assert.Equal(t, called, each.ruby(call).Text, "either gateway refreshes with what the other stored")
	}

	var file string
	require.NoError(t, filepath.WalkDir(home, func(path string, _ os.DirEntry, err error) error {
		if filepath.Base(filepath.Dir(path)) == "oauth" && filepath.Ext(path) == ".json" {
			file = path
		}
		return err
	}))
	info, err := os.Stat(file)
	require.NoError(t, err)
	if runtime.GOOS != "windows" {
		assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	}
	read := fmt.Sprintf(`puts File.read(%q)`, file)
	assert.Contains(t, other.ruby(read).Text, "GrantDeniedError")
	output, err := exec.Command("adjutant", "run", "--allow-read", home, "--on-ask", "allow", "-e", read).CombinedOutput()
	assert.Error(t, err)
	assert.Contains(t, string(output), "GrantDeniedError")
	assert.NotContains(t, other.ruby(`Shop.header(Name: "Authorization")`).Text, "access-token")

	p.revoke(true)
	assert.Contains(t, a.ruby(call).Text, advice)
	require.NoError(t, exec.Command("adjutant", "mcp", "logout", p.URL+"/mcp").Run())
	assert.NoFileExists(t, file)
}
