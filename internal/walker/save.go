package walker

import (
	"reflect"
	"slices"
	"sync"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/state/graph"
)

// historyVersion rises when a field of the heap, or a constant that one holds,
// comes to mean something else. A history of another version is not read.
const historyVersion = 1

// savedHistory is a History with nothing pending. A list of the programs that ran
// would grow with every turn, so it is their heap, which holds the syntax trees of
// the methods and blocks that may still be called.
type savedHistory struct {
	Version int
	Lost    string
	// Libraries names heap.libraries.
	Libraries []string
	Heap      *heap
}

var savedTypes = sync.OnceValue(func() *graph.Types {
	ts := new(graph.Types)
	graph.Pin[cell](ts)
	graph.Pin[table](ts)
	// These are worked out again, or belong to one analysis or one process.
	graph.Skip[cell](ts, "readers")
	graph.Skip[table](ts, "index")
	graph.Skip[object](ts, "mark")
	graph.Skip[module](ts, "natives", "ancestors")
	graph.Skip[heap](ts, "libraries", "classes", "mark")
	graph.Skip[Native](ts, "Narrow", "Fold", "Check", "Signature")
	for _, node := range nodes {
		t := reflect.TypeOf(node)
		ts.Name(t, t.Name())
	}
	return ts
})

// nodes has one of each kind of node.
var nodes = []ast.Node{
	ast.Alias{}, ast.AltPattern{}, ast.And{}, ast.Array{}, ast.ArrayPattern{}, ast.Assign{}, ast.Begin{},
	ast.BindPattern{}, ast.Block{}, ast.Bool{}, ast.Break{}, ast.Call{}, ast.Case{}, ast.CaseIn{},
	ast.Class{}, ast.ClassVar{}, ast.Const{}, ast.Def{}, ast.Defined{}, ast.DynamicSymbol{}, ast.FindPattern{},
	ast.FlipFlop{}, ast.Float{}, ast.For{}, ast.Global{}, ast.Hash{}, ast.HashPattern{}, ast.If{},
	ast.Imaginary{}, ast.In{}, ast.InstanceVar{}, ast.Int{}, ast.Interpolation{}, ast.Lambda{}, ast.Local{},
	ast.MatchAssign{}, ast.Module{}, ast.MultiAssign{}, ast.Next{}, ast.Nil{}, ast.OpAssign{}, ast.Or{},
	ast.Param{}, ast.PatternTest{}, ast.Program{}, ast.Range{}, ast.Rational{}, ast.Redo{}, ast.Regexp{},
	ast.Rescue{}, ast.Retry{}, ast.Return{}, ast.Self{}, ast.Seq{}, ast.SingletonClass{}, ast.Splat{},
	ast.String{}, ast.Super{}, ast.Symbol{}, ast.Targets{}, ast.Undef{}, ast.ValuePattern{}, ast.When{},
	ast.While{}, ast.Yield{},
}

// Save returns the history as bytes. It follows the programs that are pending.
func (h *History) Save() ([]byte, error) {
	h.catchUp()
	saved := savedHistory{Version: historyVersion, Lost: h.lost, Heap: h.heap}
	if h.heap != nil {
		for _, library := range h.heap.libraries {
			saved.Libraries = append(saved.Libraries, library.Name)
		}
	}
	var e graph.Encoder
	e.Types = savedTypes()
	err := e.Write(&saved)
	if h.heap != nil && err == nil {
		// The runtime's snapshot forgets a class that nothing refers to, unless a script made its superclass.
		h.heap.classes = slices.DeleteFunc(h.heap.classes, func(class *object) bool {
			return !e.Wrote(class) && !slices.ContainsFunc(class.module.supers, func(super *object) bool { return super.module.scripted })
		})
		err = e.Write(&h.heap.classes)
	}
	return e.Finish(), err
}

// RestoreHistory reads what [History.Save] returned. If it cannot, as after some
// upgrades, the history is lost, and every later assessment assumes the worst.
func RestoreHistory(w World, data []byte) History {
	var saved savedHistory
	d := graph.NewDecoder(data)
	d.Types = savedTypes()
	d.Read(&saved)
	if saved.Heap != nil {
		d.Read(&saved.Heap.classes)
	}
	if d.End() != nil || saved.Version != historyVersion {
		return History{lost: "it ran under another release"}
	}
	if h := saved.Heap; h != nil {
		h.libraries = librariesNamed(w, saved.Libraries)
		h.layout++
	}
	return History{heap: saved.Heap, lost: saved.Lost}
}

// librariesNamed leaves out the libraries that the world no longer has.
func librariesNamed(w World, names []string) (libraries []*Library) {
	known := map[string]*Library{}
	var add func(l *Library)
	add = func(l *Library) {
		if l != nil && known[l.Name] == nil {
			known[l.Name] = l
			for _, need := range l.Needs {
				add(need)
			}
		}
	}
	for _, l := range w.Loaded() {
		add(l)
	}
	for _, name := range names {
		if known[name] == nil {
			add(w.Require(name))
		}
	}
	for _, name := range names {
		if known[name] != nil {
			libraries = append(libraries, known[name])
		}
	}
	return libraries
}
