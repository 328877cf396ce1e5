// Command adjutant-server runs many owners' agents under run-scoped grants, and
// serves the API and the console that docs/server.md describes.
package main

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"github.com/adjutant/adjutant/cmd/internal/cli"
	"github.com/adjutant/adjutant/ifc/audit"
	"github.com/adjutant/adjutant/internal/server"
	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/internal/server/worker"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

const description = `Run many people's agents under run-scoped grants, with an operator's console.

Examples:

    adjutant-server
    adjutant-server --listen 127.0.0.1:9000 --database postgres://adjutant@db/adjutant
    adjutant-server token alice`

type commands struct {
	storeFlags
	Serve serveCommand `cmd:"" default:"withargs" help:"Serve the API and the console. This is the default, and serve --help lists --listen and its other flags."`
	Token tokenCommand `cmd:"" help:"Print a new token for an owner, adding the owner if need be. Its old token stops working."`

	Completion cli.Completion   `cmd:"" help:"Print a shell's completion script."`
	Version    kong.VersionFlag `help:"Print the version."`
}

// storeFlags say where the data is.
type storeFlags struct {
	Data     string `help:"Folder for the SQLite database." default:"adjutant-data" placeholder:"DIR"`
	Database string `help:"PostgreSQL URL, to use in its place." env:"ADJUTANT_DATABASE" placeholder:"URL"`
	Key      string `help:"Key from adjutant audit keygen, to sign the logs with. Without it, the database keeps one." placeholder:"KEY"`
}

func (f *storeFlags) options() (store.Options, error) {
	options := store.Options{URL: f.Database, Dir: f.Data}
	if f.Key != "" {
		signer, err := audit.LoadKey(f.Key)
		if err != nil {
			return options, err
		}
		options.Key = signer.(ed25519.PrivateKey)
	}
	return options, nil
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == worker.Command {
		worker.Main(os.Args[2:])
	}
	all := new(commands)
	command, err := cli.Parse(all, "adjutant-server", description)
	if err == nil {
		err = command.Run(&all.storeFlags)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "adjutant-server:", diag.Escape(err.Error()))
		os.Exit(2)
	}
}

type tokenCommand struct {
	Owner string `arg:"" help:"The owner's name."`
}

func (c *tokenCommand) Run(flags *storeFlags) error {
	ctx := context.Background()
	options, err := flags.options()
	if err != nil {
		return err
	}
	s, err := store.Open(ctx, options)
	if err != nil {
		return err
	}
	token, err := server.NewToken(ctx, s, c.Owner)
	if err == nil {
		fmt.Println(token)
	}
	return errors.Join(err, s.Close())
}
