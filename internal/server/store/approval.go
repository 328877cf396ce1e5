package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// maxPending bounds the approvals that one run's calls over HTTP can queue.
const maxPending = 20

// ApprovalStatus says whether a person has answered.
type ApprovalStatus string

// The statuses of an approval.
const (
	Unanswered ApprovalStatus = "pending"
	Allowed    ApprovalStatus = "allowed"
	Denied     ApprovalStatus = "denied"
	Lapsed     ApprovalStatus = "expired"
)

// Approval is the calls that wait, or waited, for one answer from a person.
type Approval struct {
	ID         string          `json:"id"`
	Run        string          `json:"run"`
	AgentName  string          `json:"agent_name"`
	Status     ApprovalStatus  `json:"status"`
	Request    json.RawMessage `json:"request"`
	Arguments  json.RawMessage `json:"arguments,omitempty"`
	AnsweredBy string          `json:"answered_by,omitempty"`
	Created    time.Time       `json:"created"`
	Expires    time.Time       `json:"expires"`
	// Calls counts them, if there are several.
	Calls int `json:"calls,omitempty"`
	// Shortened says that [Store.WholeArguments] has more than Request and Arguments do. If they
	// are Withheld, it has that only until the answer, since it may be a secret.
	Shortened bool `json:"shortened,omitempty"`
	Withheld  bool `json:"withheld,omitempty"`
	// Held is the result that a pending approval would release. It may hold a secret, so it
	// is stored only as Sealed, and only until the answer.
	Held   string `json:"held,omitempty"`
	Sealed []byte `json:"sealed,omitempty"`
	// Refusal says why a call was not carried out although it was allowed.
	Refusal string `json:"refusal,omitempty"`
	// Digest binds it to the exact calls. It is emptied when the answer is used.
	Digest string `json:"-"`
}

// Ask is an approval to be queued.
type Ask struct {
	Request, Arguments json.RawMessage
	Calls              int
	// Whole is nil if it would say no more than they do.
	Whole        json.RawMessage
	Withheld     bool
	Held, Digest string
	Life         time.Duration
}

func (c *runChange) queue(ask Ask) (*Approval, error) {
	a := &Approval{
		ID: NewID("apr"), Run: c.ID, AgentName: c.AgentName, Status: Unanswered,
		Request: ask.Request, Arguments: ask.Arguments, Digest: ask.Digest, Created: now(), Expires: now().Add(ask.Life),
	}
	if a.Expires.After(c.Grant.Expires) {
		a.Expires = c.Grant.Expires
	}
	if ask.Held != "" {
		a.Sealed = c.store.heldCipher.Seal(nil, nil, []byte(ask.Held), []byte(a.ID))
	}
	if ask.Whole != nil {
		a.Shortened, a.Withheld = true, ask.Withheld
		if err := c.attach(c.ID, a.ID, c.store.heldCipher.Seal(nil, nil, ask.Whole, wholePlace(a.ID))); err != nil {
			return nil, err
		}
	}
	message := "A call waits for a person."
	if ask.Calls > 1 {
		a.Calls, message = ask.Calls, fmt.Sprintf("%d calls wait for one answer from a person.", ask.Calls)
	}
	c.event(Event{Type: "approval", Approval: a.ID, Message: message})
	return a, c.exec(`INSERT INTO approvals (id, owner, run, status, digest, expires, body) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		a.ID, c.Owner, c.ID, string(a.Status), a.Digest, a.Expires.UnixMicro(), encode(a))
}

func (t *tx) approval(owner, id string) (*Approval, error) {
	a := new(Approval)
	return a, t.scan(`SELECT body, digest FROM approvals WHERE id = $1 AND owner = $2`, args{id, owner}, stored{a}, &a.Digest)
}

// Approval returns an approval by its id.
func (s *Store) Approval(ctx context.Context, owner, id string) (*Approval, error) {
	a, err := s.read(ctx).approval(owner, id)
	if err != nil {
		return nil, err
	}
	return a, s.unseal(a)
}

func (s *Store) unseal(a *Approval) error {
	if a.Sealed == nil {
		return nil
	}
	held, err := s.heldCipher.Open(nil, nil, a.Sealed, []byte(a.ID))
	if err != nil {
		return Refuse(Conflict, "the approval %s was altered: revoke its run", a.ID)
	}
	a.Held, a.Sealed = string(held), nil
	return nil
}

// wholePlace ties the ciphertext of an approval's arguments to that use.
func wholePlace(approval string) []byte { return []byte(approval + " arguments") }

// WholeArguments returns a list with the arguments of each of a shortened approval's calls.
func (s *Store) WholeArguments(ctx context.Context, owner, id string) (json.RawMessage, error) {
	t := s.read(ctx)
	a, err := t.approval(owner, id)
	if err != nil {
		return nil, err
	}
	sealed, err := t.attachment(a.Run, a.ID)
	if err != nil {
		return nil, err
	} else if sealed == nil {
		return nil, Refuse(NotFound, "the approval itself has all that is kept of its arguments")
	}
	whole, err := s.heldCipher.Open(nil, nil, sealed, wholePlace(a.ID))
	if err != nil {
		return nil, Refuse(Conflict, "the approval %s was altered: revoke its run", a.ID)
	}
	return whole, nil
}

// Approvals lists an owner's approvals that come before an id, newest first. A status or a run narrows the list.
func (s *Store) Approvals(ctx context.Context, owner string, status ApprovalStatus, run, before string, limit int64) (Page[Approval], error) {
	var parameters args
	condition := `owner = ` + parameters.add(owner) + ` AND id < ` + parameters.add(cmp.Or(before, pastEveryID))
	if status == Unanswered { // written out, so that the partial index is used
		condition += ` AND status = 'pending'`
	} else if status != "" {
		condition += ` AND status = ` + parameters.add(string(status))
	}
	if run != "" {
		condition += ` AND run = ` + parameters.add(run)
	}
	p, err := page(s.read(ctx), limit, func(a *Approval) string { return a.ID }, `SELECT body FROM approvals WHERE `+condition+` ORDER BY id DESC`, parameters...)
	for i := 0; err == nil && i < len(p.Items); i++ {
		err = s.unseal(&p.Items[i])
	}
	return p, err
}

// Answer settles a pending approval. One that is past its time expires instead.
func (s *Store) Answer(ctx context.Context, owner, id string, status ApprovalStatus, by string) (a *Approval, err error) {
	if a, err = s.Approval(ctx, owner, id); err != nil {
		return nil, err
	}
	_, err = s.changeRun(ctx, Ref{owner, a.Run}, func(c *runChange) error {
		if a, err = c.approval(owner, id); err != nil {
			return err
		}
		if a.Status != Unanswered {
			return Refuse(Conflict, "the approval is already %s", a.Status)
		}
		if status != Lapsed && !now().Before(a.Expires) {
			c.refusal = Refuse(Conflict, "the approval is already %s", Lapsed)
			return c.settle(a, Lapsed, "")
		}
		return c.settle(a, status, by)
	})
	return a, err
}

func (c *runChange) settle(a *Approval, status ApprovalStatus, by string) error {
	a.Status, a.AnsweredBy, a.Sealed = status, by, nil
	if a.Withheld {
		a.Shortened = false
		if err := c.detach(c.ID, a.ID); err != nil {
			return err
		}
	}
	message := fmt.Sprintf("The call was %s by %s.", status, by)
	if status == Lapsed {
		message = "The approval expired."
	} else if a.Calls > 1 {
		message = fmt.Sprintf("The %d calls were %s by %s.", a.Calls, status, by)
	}
	c.event(Event{Type: "approval", Approval: a.ID, Message: message})
	return c.saveApproval(a)
}

func (t *tx) saveApproval(a *Approval) error {
	return t.exec(`UPDATE approvals SET status = $1, body = $2 WHERE id = $3`, string(a.Status), encode(a), a.ID)
}

func (c *runChange) pending() ([]Approval, error) {
	return list[Approval](c.tx, `SELECT body FROM approvals WHERE run = $1 AND status = $2`, c.ID, string(Unanswered))
}

func (c *runChange) expireApprovals() error {
	pending, err := c.pending()
	for i := range pending {
		err = errors.Join(err, c.settle(&pending[i], Lapsed, ""))
	}
	return err
}

// use spends an answer, so that it settles one ask.
func (c *runChange) use(a *Approval) error {
	if a.Status == Allowed && !now().Before(a.Expires) {
		a.Status = Lapsed
	}
	return c.exec(`UPDATE approvals SET digest = '' WHERE id = $1`, a.ID)
}

// Consult returns the approval for a call over HTTP: the answer to this very call,
// which it uses up, or else one that is pending.
func (s *Store) Consult(ctx context.Context, ref Ref, ask Ask) (a *Approval, err error) {
	_, err = s.changeLive(ctx, ref, Labels{}, func(c *runChange) error {
		a = new(Approval)
		switch err := c.scan(`SELECT body FROM approvals WHERE run = $1 AND digest = $2`, args{c.ID, ask.Digest}, stored{a}); {
		case err == nil && a.Status != Unanswered:
			return c.use(a)
		case !errors.Is(err, ErrNotFound):
			return err
		}
		if pending, err := c.pending(); err != nil {
			return err
		} else if len(pending) >= maxPending {
			return Refuse(Overloaded, "the run has %d calls waiting for a person: wait for those", maxPending)
		}
		a, err = c.queue(ask)
		return err
	})
	return a, err
}

// Pause keeps a script that has stopped at an ask, and queues the approval.
func (s *Store) Pause(ctx context.Context, ref Ref, ask Ask, e Ending) error {
	_, err := s.changeLive(ctx, ref, e.Labels, func(c *runChange) error {
		if c.Status != Running { // an earlier try was committed, although it seemed to fail
			return nil
		}
		if err := c.apply(e.Progress); err != nil {
			return err
		}
		a, err := c.queue(ask)
		if err != nil {
			return err
		}
		c.Status, c.Approval, c.Private.Instance = Waiting, a.ID, ""
		c.cleaned(e.Cleanup)
		return c.saveState(c.ID, e.State)
	})
	return err
}

// Resume gives an instance a waiting run whose approval has been settled, once.
func (s *Store) Resume(ctx context.Context, ref Ref, instance string) (r *Run, a *Approval, err error) {
	r, err = s.changeLive(ctx, ref, Labels{}, func(c *runChange) error {
		if a, err = c.approval(c.Owner, c.Approval); err != nil {
			return err
		} else if a.Status == Unanswered {
			return ErrNotFound
		}
		c.Status, c.Cleanup, c.Approval, c.Private.Instance = Running, Pending, "", instance
		return c.use(a)
	})
	return r, a, err
}
