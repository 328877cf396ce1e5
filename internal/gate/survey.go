package gate

import "github.com/adjutant/adjutant/ifc"

// A Survey returns the origins that a script would meet if it read a file with this
// content. Whole says that the content is all of the file.
type Survey func(file string, content []byte, whole bool) ([]ifc.Provenance, error)

// Survey returns a way to judge files that no script is reading. Between evaluations
// it looks at the disk afresh, and leaves the gate as it was.
func (g *Gate) Survey() Survey {
	if !g.running {
		g = New(Config{Policy: g.Policy(), Disk: g.config.Disk})
		g.running = true
	}
	return func(file string, content []byte, whole bool) ([]ifc.Provenance, error) {
		g.NoteContent(file, content, whole)
		l, err := g.Carried(file, ifc.Site{})
		return g.labels.Provenances(l), err
	}
}
