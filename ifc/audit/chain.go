package audit

import (
	"crypto"
	"errors"

	"github.com/adjutant/adjutant/ifc"
)

// Chain is the end of a log, for a host that keeps the lines itself, as in a
// database. With only its Signer set, it is that of an empty log. The verifier
// takes its lines as a bundle: see [Chain.BundleHeader].
type Chain struct {
	Signer crypto.Signer
	// Seq and Hash are those of the last entry.
	Seq  uint64
	Hash string
}

// Append gives the line, without a line end, that records an event, and moves past it.
func (c *Chain) Append(event ifc.Event) ([]byte, error) { return c.append(Entry{Event: event}) }

func (c *Chain) append(e Entry) ([]byte, error) {
	key, err := publicKey(c.Signer)
	if err != nil {
		return nil, err
	}
	e.Seq, e.Prev, e.Headed = c.Seq+1, c.Hash, true
	if e.Seq == 1 {
		e.Key = key
	}
	line, hash, err := seal(e, c.Signer)
	if err == nil {
		c.Seq, c.Hash = e.Seq, hash
	}
	return line, err
}

// Follow checks a line's hash, signature and link to the chain, and moves past it.
func (c *Chain) Follow(line []byte) error {
	e, err := parseEntry(trimLine(line))
	switch {
	case err != nil:
		return err
	case !signedBy(c.Signer, e.Hash, e.Sig):
		return errors.New("its signature is bad")
	case e.Seq != c.Seq+1 || e.Prev != c.Hash:
		return errors.New("its link to the entry before is broken")
	}
	c.Seq, c.Hash = e.Seq, e.Hash
	return nil
}

// BundleHeader gives the line that makes a bundle of the entries that follow it.
func (c *Chain) BundleHeader() ([]byte, error) {
	key, err := publicKey(c.Signer)
	if err != nil {
		return nil, err
	}
	head, err := c.head()
	return bundleHeader(key, head), err
}

func (c *Chain) head() ([]byte, error) {
	line, _, err := seal(Entry{Seq: c.Seq, Prev: c.Hash, Event: ifc.Event{Type: headEvent}}, c.Signer)
	return line, err
}
