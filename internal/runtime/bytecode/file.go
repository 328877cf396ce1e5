package bytecode

// File is a compiled source file. A *compiler.Program converts to a *File, which
// keeps bytecode out of the compiler's API.
//
// The locals of its top level outlive a run, so the VM and not the code gives
// them their first values: nil, unless an earlier evaluation left one.
type File struct{ top *Func }

// NewFile wraps the top level of a file.
func NewFile(top *Func) *File { return &File{top} }

// Top returns the file's top level.
func (f *File) Top() *Func { return f.top }
