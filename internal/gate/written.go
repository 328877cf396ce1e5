package gate

import "github.com/adjutant/adjutant/ifc"

// InFiles returns the label of all that this interpreter has put in files and their names.
// Unlike [Gate.Carried] it never looks at the disk, so a host can ask for it in the middle
// of a turn without adding to the turn's record.
func (g *Gate) InFiles() Label {
	w := g.noted(targetOf(ifc.Subject{Kind: ifc.File, Name: "/"}))
	if w == nil {
		return 0
	}
	return g.labels.Join(w.Beneath, g.labels.Join(w.Content, w.Names))
}
