package store

import (
	"errors"

	"github.com/adjutant/adjutant/internal/server/resource"
)

// fillVersion2 works out the columns that schema 2 adds, and encrypts the workspaces.
func fillVersion2(t *tx) error {
	if err := t.forEach(`SELECT owner, id FROM runs`, t.upgradeRun); err != nil {
		return err
	}
	if err := t.forEach(`SELECT owner, id FROM agents`, t.upgradeAgent); err != nil {
		return err
	}
	return t.begun.script(t.ctx, `DROP TABLE workspaces`)
}

// forEach visits the rows that a query selects, a few at a time so that visit can make queries.
func (t *tx) forEach(query string, visit func(Ref) error) error {
	for last := ""; ; {
		refs, err := t.refs(query+` WHERE id > $1 ORDER BY id`, last)
		for i := 0; err == nil && i < len(refs); i++ {
			last, err = refs[i].ID, visit(refs[i])
		}
		if err != nil || len(refs) < maxRefs {
			return err
		}
	}
}

func (t *tx) upgradeRun(ref Ref) error {
	r, err := t.run(ref.Owner, ref.ID, "")
	if err != nil {
		return err
	}
	r.Script = r.scriptName()
	r.Private.Changed = len(r.Grant.Resources) > 0 // it may have
	if r.Grant.State == grantLive {
		r.Grant.Tools = resource.Tools{"*"} // it was started when every run had them all
	}
	return t.exec(`UPDATE runs SET verdict = $1, created = $2, ended = $3, body = $4, private = $5 WHERE id = $6`,
		string(r.Verdict), r.Created.UnixMicro(), r.columns().ended, encode(r), encode(r.Private), r.ID)
}

func (t *tx) upgradeAgent(ref Ref) error {
	a, err := t.agent(ref.Owner, ref.ID, "")
	if err != nil {
		return err
	}
	changes, err := list[FileChange](t, `SELECT body FROM workspaces WHERE agent = $1 ORDER BY seq`, a.ID)
	if err != nil {
		return err
	}
	a.private.Used = now().UnixMicro() // schema 1 does not say, so its retention period starts now
	return errors.Join(t.changeFiles(a.ID, FileChanges{List: changes, Discards: true}), t.saveAgent(a))
}
