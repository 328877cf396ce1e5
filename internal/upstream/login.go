package upstream

import (
	"context"
	"errors"
	"fmt"

	"github.com/adjutant/adjutant/internal/upstream/config"
	"github.com/adjutant/adjutant/internal/upstream/oauth"
	"github.com/adjutant/adjutant/internal/upstream/session"
)

// Login signs in to a server with OAuth, stores the tokens, and checks that the server
// takes them. Visit shows the person the page to open.
func Login(ctx context.Context, c config.Server, options Options, visit func(address string)) error {
	switch {
	case c.Err != nil:
		return c.Err
	case c.URL == "":
		return errors.New("it runs on this machine, and only a server with a url is signed in to")
	}
	set := &Set{options: options.withDefaults()}
	set.secrets.Add(c.Credentials()...)
	o := set.sessionOptions(c)
	store := oauth.NewStore(c, o.Transport, &set.secrets)
	// Some servers list their tools for anyone, so no refusal is no reason to stop.
	challenge, err := "", probe(ctx, o)
	if refused, ok := errors.AsType[*session.StatusError](err); ok {
		challenge, err = refused.Challenge, nil
	}
	if err == nil {
		err = store.Login(ctx, challenge, visit)
	}
	if err == nil {
		o.Tokens = store
		if err = probe(ctx, o); err != nil {
			err = fmt.Errorf("signing in worked, but then %w", err)
		}
	}
	if err != nil {
		return errors.New(set.secrets.Redact(err.Error()))
	}
	return nil
}

// Logout forgets a server's tokens, and reports whether there were any.
func Logout(c config.Server) (bool, error) {
	return oauth.NewStore(c, nil, new(config.Secrets)).Forget()
}

func probe(ctx context.Context, o *session.Options) error {
	ctx, cancel := context.WithTimeoutCause(ctx, o.StartTimeout, fmt.Errorf("it gave no answer in %s", o.StartTimeout))
	defer cancel()
	s, err := session.Dial(ctx, o)
	if err != nil {
		return err
	}
	_, err = s.Tools(ctx)
	return errors.Join(err, s.Close())
}
