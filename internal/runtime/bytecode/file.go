package bytecode

// File is a compiled source file. It exports nothing, so a public type can embed
// it and still keep bytecode out of its API.
//
// The locals of its top level outlive a run, so the VM and not the code gives
// them their first values: nil, unless an earlier evaluation left one.
type File struct{ top *Func }

// NewFile wraps the top level of a file.
func NewFile(top *Func) File { return File{top} }

func (f File) function() *Func { return f.top }

// Of returns the top level of a File, or of what embeds one: a *compiler.Program.
func Of(program interface{ function() *Func }) *Func { return program.function() }
