package worker

import (
	"encoding/json"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/server/resource"
	"github.com/adjutant/adjutant/vm/effect"
)

const (
	// MaxState bounds a stored interpreter, all of which is written at each run's end.
	MaxState = 32 << 20
	// maxFrame leaves room for that, or for a whole workspace, in base64.
	maxFrame = 96 << 20
)

// Workspace is the working directory of every script, and the folder of every policy.
const Workspace = "/workspace"

// Job is one script to run, or to go on with.
type Job struct {
	Policy string
	// Ceiling bounds the policy's limits.
	Ceiling ifc.Limits
	// State, for a worker that has had no job, is an earlier [Outcome]'s.
	State []byte
	// StatePolicy is the policy that State was stored under, if that is not Policy.
	StatePolicy string
	// Control joins the control label, and so does Written if State cannot be restored.
	Control, Written []ifc.Provenance

	// Name tells this script's lines from those of the agent's earlier ones.
	Name, Code   string
	Grant        []resource.Granted
	GrantedTools resource.Tools
	Actions      map[string]resource.Effect
	// Tools describes the MCP servers, if there are any.
	Tools []byte
	// Answer says that State is paused, and settles its ask.
	Answer *Answer
}

// Answer is a person's, to the calls with this digest and to no other.
type Answer struct {
	Digest string
	Allow  bool
	By     string
}

// Outcome is how a job ended.
type Outcome struct {
	Status string
	Result json.RawMessage
	// Ask is set if the script is paused.
	Ask *Ask
	// State is nil if the interpreter could not be stored, and Unkept then says why.
	State            []byte
	Unkept           string
	Control, Written []ifc.Provenance
	// Failure says why the script could not be run at all.
	Failure string
}

// Request is one thing that a worker wants of its parent. One field besides the labels is set.
type Request struct {
	// Control and Written are sent when they have changed, and must be stored before the effect.
	Control []ifc.Provenance `json:",omitempty"`
	Written []ifc.Provenance `json:",omitempty"`

	Output   *Output         `json:",omitempty"`
	Note     string          `json:",omitempty"`
	Record   *ifc.Event      `json:",omitempty"`
	File     *effect.FileOp  `json:",omitempty"`
	HTTP     *effect.Request `json:",omitempty"`
	Resource *resource.Call  `json:",omitempty"`
	Facts    string          `json:",omitempty"`
	// Ahead says that Resource is a read for a look ahead, which the script may never come to.
	Ahead bool `json:",omitempty"`
	// Tool is a call for an MCP server.
	Tool []byte `json:",omitempty"`
	// OutputCut says that no more output will be sent.
	OutputCut bool `json:",omitempty"`
}

// Output is text for the timeline.
type Output struct {
	Stream effect.Stream
	Text   string
}

// Failure is a request's error. With a code, a script sees it as an effect's.
type Failure struct {
	Code effect.Code `json:",omitempty"`
	// Class is that of an effect.ToolError.
	Class   string `json:",omitempty"`
	Message string
}

func (f *Failure) Error() string { return f.Message }

// A frame is one message, in either direction.
type frame struct {
	// ID pairs a request with its reply. A request without one gets no reply, and is served before any later one.
	ID uint64 `json:",omitempty"`

	// From the worker.
	Confinement string   `json:",omitempty"`
	Request     *Request `json:",omitempty"`
	Outcome     *Outcome `json:",omitempty"`

	// From the parent.
	Job     *Job            `json:",omitempty"`
	Reply   json.RawMessage `json:",omitempty"`
	Failure *Failure        `json:",omitempty"`
	// content is the Data of a Reply that is an effect.FileResult.
	content []byte
}
