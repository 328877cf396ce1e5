package oauth

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

// Login has the person sign in, and stores the tokens. Challenge is the server's
// WWW-Authenticate header, if it gave one. Visit shows the person the page to open.
func (s *Store) Login(ctx context.Context, challenge string, visit func(address string)) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(s.server.CallbackPort)))
	if err != nil {
		return fmt.Errorf("cannot wait for the browser: %w", err)
	}
	defer listener.Close()
	g := &grant{Version: grantVersion}
	options := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: "http://" + listener.Addr().String() + "/callback", Client: s.client, RequestRefreshToken: true, AcceptUnadvertisedIss: true,
		AuthorizationCodeFetcher: func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			page, err := url.Parse(args.URL)
			if err != nil || page.Scheme != "https" && page.Scheme != "http" {
				return nil, errors.New("the address for signing in is not a web page")
			}
			g.Resource = page.Query().Get("resource")
			return awaitBrowser(ctx, listener, page.Query().Get("state"), func() { visit(args.URL) })
		},
		NewTokenSource: func(_ context.Context, c *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			g.TokenURL, g.AuthStyle, g.ClientID, g.ClientSecret, g.Token = c.Endpoint.TokenURL, c.Endpoint.AuthStyle, c.ClientID, c.ClientSecret, token
			return oauth2.StaticTokenSource(token), nil
		},
	}
	s.identify(options)
	handler, err := auth.NewAuthorizationCodeHandler(options)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.server.URL, nil)
	if err != nil {
		return err
	}
	refusal := &http.Response{StatusCode: http.StatusUnauthorized, Header: http.Header{}, Body: http.NoBody}
	if challenge != "" {
		refusal.Header.Set("WWW-Authenticate", challenge)
	}
	if err := handler.Authorize(ctx, request, refusal); err != nil {
		return err
	}
	return s.change(ctx, func() (*grant, error) { return g, nil })
}

// identify says which client signs in, and for what.
func (s *Store) identify(options *auth.AuthorizationCodeHandlerConfig) {
	if len(s.server.Scopes) > 0 {
		options.ScopeFilter = func([]string) []string { return slices.Clone(s.server.Scopes) }
	}
	if s.server.CallbackPort != 0 { // the form that people register with a provider
		options.RedirectURL = strings.Replace(options.RedirectURL, "127.0.0.1", "localhost", 1)
	}
	if s.server.ClientID == "" {
		options.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "Adjutant", RedirectURIs: []string{options.RedirectURL}, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}}
		return
	}
	options.PreregisteredClient = &oauthex.ClientCredentials{ClientID: s.server.ClientID}
	if s.server.ClientSecret != "" {
		options.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: s.server.ClientSecret}
	}
}

// awaitBrowser serves the redirect that ends signing in. It ignores any request
// without the state, which only that redirect has.
func awaitBrowser(ctx context.Context, listener net.Listener, state string, begin func()) (*auth.AuthorizationResult, error) {
	arrived := make(chan url.Values, 1)
	web := &http.Server{ReadHeaderTimeout: requestTimeout, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		if query.Get("state") != state {
			http.NotFound(w, r)
			return
		}
		const page = "You can close this page and go back to the terminal.\n"
		w.Header().Set("Content-Length", strconv.Itoa(len(page)))
		fmt.Fprint(w, page)
		_ = http.NewResponseController(w).Flush() // the sign-in counts even if the browser has gone
		select {
		case arrived <- query:
		default:
		}
	})}
	go func() { _ = web.Serve(listener) }() // it ends at Close
	defer web.Close()
	go begin()
	select {
	case query := <-arrived:
		if query.Get("code") == "" {
			return nil, fmt.Errorf("signing in was refused: %s", strings.TrimSpace(query.Get("error")+" "+query.Get("error_description")))
		}
		return &auth.AuthorizationResult{Code: query.Get("code"), State: state, Iss: query.Get("iss")}, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
