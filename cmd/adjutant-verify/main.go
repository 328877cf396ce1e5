// Command adjutant-verify checks an Adjutant audit log or bundle offline.
//
//	adjutant-verify --key KEY.pub [--head HEAD] LOG
//
// It exits 0 if the log is valid and 1 otherwise. It shares no code with the
// writer and imports only the standard library, so that an auditor can read all
// of it. docs/audit.md defines the format.
package main

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"
)

const (
	usage = `Usage: adjutant-verify --key KEY.pub [--head HEAD] LOG

Checks every entry of an audit log or bundle. LOG may be - for standard input.
A log must reach the signed head in LOG.head, and the one in this user's state
folder. Exits 0 if it is valid and 1 if not.

  --key KEY.pub  the public key, from a source other than the log
  --head HEAD    a head, entry or bundle kept from earlier; the log must reach it
  --version      print the version

Example:

  adjutant-verify --key audit.key.pub audit.log
`
	// maxKeyBytes is far more than any key file, which is about 120 bytes.
	maxKeyBytes = 64 << 10

	progressInterval = 200 * time.Millisecond
)

func main() {
	var progress io.Writer
	if info, err := os.Stderr.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		progress = os.Stderr
	}
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr, progress))
}

func run(args []string, stdin io.Reader, stdout, stderr, progress io.Writer) int {
	if info, ok := debug.ReadBuildInfo(); ok && len(args) == 1 && args[0] == "--version" {
		fmt.Fprintln(stdout, "adjutant-verify", info.Main.Version)
		return 0
	}
	o, err := parseOptions(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(stdout, usage)
		return 0
	} else if err != nil {
		fmt.Fprintf(stderr, "adjutant-verify: %v\n\n%s", err, usage)
		return 1
	}
	summary, err := o.verify(stdin, progress)
	if err != nil {
		fmt.Fprintf(stderr, "adjutant-verify: %s FAILED: %v\n", o.log, err)
		return 1
	}
	fmt.Fprintf(stdout, "%s is valid: %s\n", o.log, summary)
	return 0
}

type options struct{ key, head, log string }

func parseOptions(args []string) (options, error) {
	var o options
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.key, "key", "", "")
	// An empty --head, as an unset shell variable gives, must not pass for no head.
	flags.Func("head", "", func(path string) error {
		o.head = path
		if path == "" {
			return errors.New("give a file")
		}
		return nil
	})
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	if flags.NArg() == 0 {
		return o, errors.New("give the log to check")
	}
	o.log = flags.Arg(0)
	switch err := flags.Parse(flags.Args()[1:]); {
	case err != nil:
		return o, err
	case flags.NArg() > 0:
		return o, errors.New("give one log at a time")
	case o.key == "":
		return o, errors.New("give the public key with --key")
	}
	return o, nil
}

func (o options) verify(log io.Reader, progress io.Writer) (summary string, err error) {
	v := verifier{checks: allChecks}
	if v.key, err = readKey(o.key); err != nil {
		return "", err
	}
	if o.head != "" {
		if err := v.readHead(o.head, true); err != nil {
			return "", fmt.Errorf("the head %s: %w", o.head, err)
		}
	}
	if o.head == "" {
		v.headFolder = headFolder()
	}
	var size int64
	if o.log != "-" {
		// The head is read first, since a writer moves it last.
		if err := v.findHead(o.log + headSuffix); err != nil {
			return "", err
		}
		file, err := os.Open(o.log)
		if err != nil {
			return "", err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil {
			size = info.Size()
		}
		log = file
	}
	if progress != nil {
		var shown time.Time
		v.progress = func(entries uint64, bytes int64) {
			if time.Since(shown) >= progressInterval {
				shown = time.Now()
				fmt.Fprintf(progress, "\r%d entries", entries)
				if size > 0 {
					fmt.Fprintf(progress, " (%d%%)", min(100*bytes/size, 100))
				}
			}
		}
		defer fmt.Fprintf(progress, "\r%40s\r", "")
	}
	if err := v.verify(log); err != nil {
		return "", err
	}
	return v.summary(), nil
}

func readKey(path string) (ed25519.PublicKey, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxKeyBytes))
	if err != nil {
		return nil, err
	}
	if block, _ := pem.Decode(bytes.TrimPrefix(data, []byte(bom))); block != nil {
		if block.Type == "PRIVATE KEY" {
			return nil, fmt.Errorf("%s is a private key: give the public one, which ends in .pub", path)
		}
		key, _ := x509.ParsePKIXPublicKey(block.Bytes) // any failure gets the message below
		if public, ok := key.(ed25519.PublicKey); ok {
			return public, nil
		}
	}
	return nil, fmt.Errorf("%s is not an Ed25519 public key in PEM", path)
}
