package gate

// FirstRelease reports whether calls are judged as the first release judged them.
func (g *Gate) FirstRelease() bool { return g.rules.FirstRelease }
