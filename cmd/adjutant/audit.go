package main

import (
	"crypto"
	"fmt"
	"os"
	"time"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/ifc/audit"
)

type auditCommand struct {
	Keygen auditKeygen `cmd:"" help:"Write a signing key to KEY, and its public half to KEY.pub."`
	Show   auditShow   `cmd:"" help:"Print a log as a timeline."`
	Export auditExport `cmd:"" help:"Print a log as one bundle: public key, head and entries."`
	Head   auditHead   `cmd:"" help:"Print a log's signed head, to keep elsewhere."`
}

type auditKeygen struct {
	Key string `arg:"" help:"Where to write the private key."`
}

func (c *auditKeygen) Help() string {
	return `Example:

	adjutant audit keygen audit.key`
}

func (c *auditKeygen) Run() error {
	if err := audit.GenerateKey(c.Key); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Wrote %s, which signs, and %[1]s.pub, which verifies.\n", c.Key)
	return nil
}

type auditShow struct {
	Log     string    `arg:"" help:"The log or bundle."`
	RunName string    `name:"run" help:"Only the runs whose name starts so." placeholder:"NAME"`
	Since   time.Time `help:"Only entries from this time on, such as 2026-03-01T00:00:00Z." placeholder:"TIME"`
	Until   time.Time `help:"Only entries up to this time." placeholder:"TIME"`
	Call    string    `help:"Only decisions whose call contains this." placeholder:"TEXT"`
	Subject string    `help:"Only decisions whose subject or an origin contains this." placeholder:"TEXT"`
	Outcome string    `help:"Only decisions that were allowed, or rejected." enum:",allowed,rejected" default:"" placeholder:"OUTCOME"`
	Asked   bool      `help:"Only decisions where the policy asked."`
}

func (c *auditShow) Help() string {
	return `Examples:

	adjutant audit show audit.log
	adjutant audit show --outcome rejected audit.log`
}

func (c *auditShow) Run() error {
	log, err := os.Open(c.Log)
	if err != nil {
		return err
	}
	defer log.Close()
	return audit.Show(os.Stdout, log, audit.Filter{
		Run: c.RunName, Since: c.Since, Until: c.Until, Call: c.Call, Subject: c.Subject, Outcome: ifc.Outcome(c.Outcome), Asked: c.Asked,
	})
}

// signedLog is a log, and the key that signs its head if one is given.
type signedLog struct {
	Log string `arg:"" help:"The log."`
	Key string `aliases:"audit-key" help:"The private key, to sign the head. Without it, the head beside the log is used." placeholder:"KEY"`
}

func (l *signedLog) signer() (crypto.Signer, error) {
	if l.Key == "" {
		return nil, nil
	}
	return audit.LoadKey(l.Key)
}

type auditExport struct{ signedLog }

func (c *auditExport) Help() string {
	return `Example:

	adjutant audit export --key audit.key audit.log > audit.bundle`
}

func (c *auditExport) Run() error {
	signer, err := c.signer()
	if err != nil {
		return err
	}
	return audit.Export(os.Stdout, c.Log, signer)
}

type auditHead struct{ signedLog }

func (c *auditHead) Help() string {
	return `Example:

	adjutant audit head --key audit.key audit.log > audit.head`
}

func (c *auditHead) Run() error {
	signer, err := c.signer()
	if err != nil {
		return err
	}
	head, err := audit.Head(c.Log, signer)
	if err == nil {
		_, err = os.Stdout.Write(head)
	}
	return err
}
