// Package oauth signs in to remote MCP servers, and keeps their tokens fresh. Discovery,
// registration and the authorization code flow are the SDK's.
package oauth

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/adjutant/adjutant/internal/filelock"
	"github.com/adjutant/adjutant/internal/upstream/config"
	"github.com/adjutant/adjutant/internal/userdir"
)

const (
	grantVersion = 1
	// requestTimeout bounds one request to an authorization server.
	requestTimeout = 30 * time.Second
	lockPoll       = 20 * time.Millisecond
)

// A grant is what signing in leaves on disk.
type grant struct {
	Version      int              `json:"version"`
	Resource     string           `json:"resource"`
	TokenURL     string           `json:"token_url"`
	AuthStyle    oauth2.AuthStyle `json:"auth_style"`
	ClientID     string           `json:"client_id"`
	ClientSecret string           `json:"client_secret,omitempty"`
	Token        *oauth2.Token    `json:"token"`
}

// A Store holds the tokens for one server. They are kept by the server's URL, so an
// entry that is pointed elsewhere is not given them. It is safe for concurrent use,
// by several processes too.
type Store struct {
	server  config.Server
	client  *http.Client
	secrets *config.Secrets
}

// NewStore returns a server's store, which adds every token that it reads to secrets.
func NewStore(server config.Server, transport http.RoundTripper, secrets *config.Secrets) *Store {
	s := &Store{server, &http.Client{Transport: transport, Timeout: requestTimeout, CheckRedirect: keepSecretsAtHome}, secrets}
	_, _ = s.read() // for the secrets; Token reports a failure
	return s
}

// keepSecretsAtHome refuses to take a code or a refresh token to another host.
func keepSecretsAtHome(next *http.Request, earlier []*http.Request) error {
	const maxRedirects = 5
	first := earlier[0]
	if len(earlier) > maxRedirects || first.Method == http.MethodPost && (next.URL.Host != first.URL.Host || next.URL.Scheme != first.URL.Scheme) {
		return http.ErrUseLastResponse
	}
	return nil
}

func (s *Store) file() (string, error) {
	dir, err := userdir.Config()
	return filepath.Join(dir, "oauth", fmt.Sprintf("%x.json", sha256.Sum256([]byte(s.server.URL)))), err
}

// read returns nil if nobody has signed in.
func (s *Store) read() (*grant, error) {
	file, err := s.file()
	if err != nil {
		return nil, nil // without a home there is no sign-in
	}
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	g := new(grant)
	if json.Unmarshal(text, g) != nil || g.Version != grantVersion || g.Token == nil {
		return nil, fmt.Errorf("its sign-in is damaged or from a later release: run `adjutant mcp login %s`", s.server.Name)
	}
	s.secrets.Add(g.Token.AccessToken, g.Token.RefreshToken, g.ClientSecret)
	return g, nil
}

// change replaces the grant with what next returns, while no other process can.
func (s *Store) change(ctx context.Context, next func() (*grant, error)) error {
	file, err := s.file()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o700)
	}
	if err != nil {
		return err
	}
	lock, err := os.OpenFile(file+".lock", os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := filelock.Wait(ctx, lock, lockPoll); err != nil {
		return err
	}
	g, err := next()
	if g == nil || err != nil {
		return err
	}
	s.secrets.Add(g.Token.AccessToken, g.Token.RefreshToken)
	text, err := json.Marshal(g)
	if err != nil {
		return err
	}
	return userdir.WriteFile(file, text)
}

// Token returns the access token, refreshed if it has expired or is the rejected one.
// It returns "" if nobody has signed in, or if the sign-in has lapsed.
func (s *Store) Token(ctx context.Context, rejected string) (token string, err error) {
	due := func() (*grant, error) {
		g, err := s.read()
		if g == nil {
			return nil, err
		}
		token = g.Token.AccessToken
		if g.Token.RefreshToken == "" || g.Token.Valid() && token != rejected {
			return nil, nil
		}
		return g, nil
	}
	if g, err := due(); g == nil {
		return token, err
	}
	// A refresh token often works once, so only one process may spend it.
	err = s.change(ctx, func() (*grant, error) {
		g, err := due()
		if g == nil {
			return nil, err
		}
		if g.Token, err = s.refresh(context.WithoutCancel(ctx), g); err != nil {
			return nil, err
		}
		token = g.Token.AccessToken
		return g, nil
	})
	if e, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		if status := e.Response.StatusCode; status < http.StatusInternalServerError && status != http.StatusTooManyRequests {
			return "", nil
		}
		err = errors.New(e.Response.Status)
	}
	if err != nil {
		return "", fmt.Errorf("its token could not be refreshed: %w", err)
	}
	return token, nil
}

// refresh goes through clientcredentials, because oauth2.Config cannot send the
// resource with a refresh token, as the protocol requires.
func (s *Store) refresh(ctx context.Context, g *grant) (*oauth2.Token, error) {
	request := clientcredentials.Config{
		ClientID: g.ClientID, ClientSecret: g.ClientSecret, TokenURL: g.TokenURL, AuthStyle: g.AuthStyle,
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.Token.RefreshToken}, "resource": {g.Resource}},
	}
	return request.Token(context.WithValue(ctx, oauth2.HTTPClient, s.client))
}

// Forget removes the tokens, and reports whether there were any.
func (s *Store) Forget() (bool, error) {
	file, err := s.file()
	if err == nil {
		err = os.Remove(file)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
