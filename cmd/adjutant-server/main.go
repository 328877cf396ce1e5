// Command adjutant-server runs many owners' agents under run-scoped grants, and
// serves the API and the console that docs/server.md describes.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"github.com/adjutant/adjutant/cmd/internal/cli"
	"github.com/adjutant/adjutant/internal/server"
	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/internal/server/worker"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

const description = `Run many people's agents under run-scoped grants, with an operator's console.

Examples:

    adjutant-server
    adjutant-server --listen 127.0.0.1:9000 --database postgres://adjutant@db/adjutant
    adjutant-server token alice
    adjutant-server backup monday.db`

type commands struct {
	storeFlags
	Serve     serveCommand     `cmd:"" default:"withargs" help:"Serve the API and the console. This is the default, and serve --help lists --listen and its other flags."`
	Token     tokenCommand     `cmd:"" help:"Print a new token for an owner, adding the owner if need be. Its old token stops working."`
	Backup    backupCommand    `cmd:"" help:"Copy the SQLite database to a new file, while it is in use."`
	ExportKey exportKeyCommand `cmd:"" help:"Write the key to a new file, and remove it from the database if it is there."`

	Completion cli.Completion   `cmd:"" help:"Print a shell's completion script."`
	Version    kong.VersionFlag `help:"Print the version."`
}

// storeFlags say where the data is.
type storeFlags struct {
	Data     string `help:"Folder for the key and the SQLite database." default:"adjutant-data" placeholder:"DIR"`
	Database string `help:"PostgreSQL URL, to use in place of SQLite." env:"ADJUTANT_DATABASE" placeholder:"URL"`
	Key      string `help:"Key from adjutant audit keygen, to sign the logs and encrypt with. Without it, the data folder keeps one." placeholder:"KEY"`
}

func (f *storeFlags) options() (o store.Options, err error) {
	o = store.Options{URL: f.Database, Dir: f.Data}
	if f.Key != "" {
		o.Key, err = store.LoadKey(f.Key)
	}
	return o, err
}

// use opens a database that exists, for one job.
func (f *storeFlags) use(job func(context.Context, *store.Store) error) error {
	options, err := f.options()
	if err != nil {
		return err
	}
	ctx := context.Background()
	s, err := store.Open(ctx, options)
	if err != nil {
		return err
	}
	return errors.Join(job(ctx, s), s.Close())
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
	return flags.use(func(ctx context.Context, s *store.Store) error {
		token, err := server.NewToken(ctx, s, c.Owner)
		if err == nil {
			fmt.Println(token)
		}
		return err
	})
}

type backupCommand struct {
	File string `arg:"" help:"The file to make."`
}

func (c *backupCommand) Run(flags *storeFlags) error {
	return store.BackUp(context.Background(), store.Options{URL: flags.Database, Dir: flags.Data}, c.File)
}

type exportKeyCommand struct {
	File string `arg:"" help:"The file to make."`
}

func (c *exportKeyCommand) Run(flags *storeFlags) error {
	return flags.use(func(ctx context.Context, s *store.Store) error { return s.ExportKey(ctx, c.File) })
}
