package upstream

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/adjutant/adjutant/internal/upstream/rank"
	"github.com/adjutant/adjutant/internal/upstream/schema"
)

// These keep a tool's description to some hundreds of tokens.
const (
	maxSignature     = 2000
	maxFieldNotes    = 40
	fullDescription  = 800
	briefDescription = 200
	// maxLessons is how many of a tool's results are looked at, and maxLessonBytes the
	// size of the largest, so that learning costs a long script nothing.
	maxLessons     = 20
	maxLessonBytes = 1 << 20
)

// Clip makes text one line of at most about limit bytes.
func Clip(text string, limit int) string {
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}

// Signature returns the tool's module, method and keywords.
func (t *Tool) Signature() string {
	return fmt.Sprintf("%s.%s(%s)", t.Server.Module, t.Method, Clip(t.Input.Parameters(), maxSignature))
}

// declaredResult describes what the tool returns, and is empty if it has no schema for that.
func (t *Tool) declaredResult() string {
	if len(t.OutputSchema) == 0 {
		return ""
	}
	result := schema.ShapeOf(t.OutputSchema)
	if len(result.Fields) == 1 && isWrapper(result.Fields[0].Name) {
		result = result.Fields[0].Shape
	}
	return Clip(result.String(), maxSignature)
}

// Brief describes the tool and its result in one line.
func (t *Tool) Brief() string {
	doc := Clip(t.Description, briefDescription)
	if result := t.declaredResult(); result != "" {
		doc += " Returns `" + result + "`."
	}
	return doc
}

// Describe returns the tool's signature and result, and then the server's words about
// it as Ruby comments, one line each.
func (t *Tool) Describe() string {
	var page strings.Builder
	page.WriteString(t.Signature())
	result, remarks := t.learnt.describe(t.declaredResult())
	if result != "" {
		page.WriteString(" -> " + result)
	}
	fmt.Fprintf(&page, "\n  # %s\n", Clip(cmp.Or(t.Description, t.Title, t.Name), fullDescription))
	for _, f := range t.Input.Fields[:min(len(t.Input.Fields), maxFieldNotes)] {
		note := f.Description
		if f.Default != nil {
			note += " Default: " + string(f.Default)
		}
		if note != "" {
			fmt.Fprintf(&page, "  # %s: %s\n", f.Keyword(), Clip(note, briefDescription))
		}
	}
	for _, remark := range remarks {
		fmt.Fprintf(&page, "  # %s\n", remark)
	}
	return page.String()
}

// document weighs a word for most in the tool's name, and for least among its arguments.
func (t *Tool) document() *rank.Document {
	var arguments strings.Builder
	for _, f := range t.Input.Fields[:min(len(t.Input.Fields), maxFieldNotes)] {
		arguments.WriteString(f.Name + " " + Clip(f.Description, briefDescription) + " ")
	}
	return rank.NewDocument(
		rank.Field{Text: t.Name + " " + t.Title, Weight: 3}, rank.Field{Text: t.Server.Name, Weight: 2},
		rank.Field{Text: Clip(t.Description, maxSignature), Weight: 1}, rank.Field{Text: arguments.String(), Weight: 0.4},
	)
}

// learnt is what a tool's results have shown of their shape.
type learnt struct {
	mu      sync.Mutex
	lessons int
	// value is the results' own shape, and parsed that of the JSON in those that are text.
	value, parsed *schema.Shape
	// prose says that some text was not JSON, and extra that some content said more
	// than the structured result beside it.
	prose, extra bool
}

// IsLearning reports whether [Tool.Learn] has use for another result.
func (t *Tool) IsLearning() bool {
	t.learnt.mu.Lock()
	defer t.learnt.mu.Unlock()
	return t.learnt.lessons < maxLessons
}

// Learn notes the shape of a result for [Tool.Describe]. The result must be no secret.
func (t *Tool) Learn(r Reply) {
	l := &t.learnt
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(r.Value)+len(r.Content) > maxLessonBytes {
		return
	}
	l.lessons++
	l.value = schema.Merge(l.value, schema.Learn(r.Value))
	if inner, isText := embeddedJSON(r.Value); inner != nil {
		l.parsed = schema.Merge(l.parsed, schema.Learn(inner))
	} else if isText {
		l.prose = true
	}
	var content []json.RawMessage
	_ = json.Unmarshal(r.Content, &content) // there may be none
	for _, block := range content {
		inner, _ := embeddedJSON(block)
		l.extra = l.extra || inner == nil && !bytes.Contains(r.Value, bytes.Trim(block, `"`))
	}
}

// embeddedJSON returns the object or array that a JSON string spells, if it spells one.
func embeddedJSON(value json.RawMessage) (inner json.RawMessage, isText bool) {
	var text string
	if !bytes.HasPrefix(value, []byte(`"`)) || json.Unmarshal(value, &text) != nil {
		return nil, false
	}
	if text = strings.TrimSpace(text); strings.IndexAny(text, "{[") == 0 && json.Valid([]byte(text)) {
		inner = json.RawMessage(text)
	}
	return inner, true
}

func (l *learnt) describe(declared string) (result string, remarks []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	result = declared
	if l.value != nil && (declared == "" || declared == "Hash" || declared == "Array" || declared == "Object") {
		result = Clip(l.value.String(), maxSignature)
		remarks = append(remarks, "The result's shape is that of earlier results.")
	}
	if l.parsed != nil {
		often := map[bool]string{true: "sometimes "}[l.prose]
		remarks = append(remarks, "It "+often+"returns JSON as text, which JSON.parse reads as "+Clip(l.parsed.String(), maxSignature))
	}
	if l.extra {
		remarks = append(remarks, "More comes beside the result: MCP.content(result) returns it.")
	}
	return result, remarks
}
