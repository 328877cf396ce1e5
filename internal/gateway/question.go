package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adjutant/adjutant/internal/approval"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

// A prompt is what the person is asked, in the same words through the client and at the terminal.
type prompt struct {
	message string
	// full is the message with nothing cut short. It may be empty, or the same.
	full string
	// fields are the properties of the form's schema.
	fields map[string]any
	// advice is for the model, if nobody can be asked.
	advice string
	// confidential says that the model must not learn that there was a question.
	confidential bool
}

// A question is a prompt on its way to the client.
type question struct {
	prompt
	form *sdk.ElicitParams
	// answer is given nil if nobody could be asked.
	answer chan *sdk.ElicitResult
}

// ask puts a prompt to the person for ctx's job, and returns the form as it was accepted.
func ask(ctx context.Context, p prompt) (filled map[string]any, accepted bool) {
	answer := jobOf(ctx).put(ctx, p, map[string]any{"type": "object", "properties": p.fields})
	if answer == nil || answer.Action != "accept" {
		return nil, false
	}
	return answer.Content, true
}

// Elicit passes on a server's own question. Each line is quoted under the server's name,
// so that it cannot pass for one of the policy's.
func (j *job) Elicit(ctx context.Context, server string, form *sdk.ElicitParams) *sdk.ElicitResult {
	if j.Answer != nil && !j.clientAsks {
		return nil // nobody is expected at a terminal
	}
	secrets := j.Servers.Secrets()
	if schema, err := json.Marshal(form.RequestedSchema); err != nil || secrets.InJSON(schema) {
		return nil
	}
	message := fmt.Sprintf("The MCP server %q asks this, and your answer goes to it:", server)
	for line := range strings.Lines(secrets.Redact(form.Message)) {
		message += "\n> " + diag.Escape(strings.TrimRight(line, "\r\n"))
	}
	defer rt.WaitForPerson(ctx)()
	return j.put(ctx, prompt{message: message}, form.RequestedSchema)
}

// put returns the person's answer, or nil if nobody could be asked.
func (j *job) put(ctx context.Context, p prompt, schema any) *sdk.ElicitResult {
	posted := approval.Question{Message: p.message, Elsewhere: j.clientAsks}
	posted.Schema, _ = json.Marshal(schema) // it is plain data
	if p.full != p.message {
		posted.Full = p.full
	}
	if !j.clientAsks {
		return j.putAtTerminal(ctx, p, posted)
	}
	if posted.Full != "" && j.desk.Open() == nil {
		p.message = "Some of this is cut short. Run `adjutant approvals` in a terminal to read all of it.\n" + p.message
		showing, stop := context.WithCancel(ctx)
		defer stop()
		go func() { _, _ = j.desk.Ask(showing, posted) }() // the answer comes from the client
	}
	q := question{p, &sdk.ElicitParams{Mode: "form", Message: p.message, RequestedSchema: schema}, make(chan *sdk.ElicitResult, 1)}
	select {
	case j.questions <- q:
	case <-ctx.Done():
	}
	select {
	case answer := <-q.answer:
		return answer
	case <-ctx.Done():
		return nil
	}
}

func (j *job) putAtTerminal(ctx context.Context, p prompt, posted approval.Question) *sdk.ElicitResult {
	if err := j.desk.Open(); err != nil {
		j.noteUnasked(p, fmt.Errorf("this client cannot ask one, nor can a terminal: %w", err))
		return nil
	}
	if p.confidential && !j.desk.Attended(ctx) {
		return nil // telling the model to fetch the person would give the question away
	}
	if !p.confidential {
		j.waiting.Add(1)
		defer j.waiting.Add(-1)
		select {
		case j.posted <- struct{}{}:
		default:
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, answerPatience, errors.New("nobody answered"))
	defer cancel()
	answered := make(chan struct{})
	defer close(answered)
	go func() {
		select {
		case <-j.deserted:
			j.stop()
		case <-answered:
		}
	}()
	answer, err := j.desk.Ask(ctx, posted)
	if err != nil {
		j.noteUnasked(p, err)
		return nil
	}
	return &sdk.ElicitResult{Action: map[bool]string{true: "accept", false: "decline"}[answer.Accepted], Content: answer.Content}
}

// noteUnasked tells the model why a question could not be put, if err is not nil.
func (j *job) noteUnasked(p prompt, err error) {
	if err != nil && !p.confidential {
		j.note("A call was rejected because it needs a person's approval, and " + err.Error() + ". " + p.advice)
	}
}

func (j *job) note(text string) {
	j.noting.Lock()
	defer j.noting.Unlock()
	if text = strings.TrimSpace(text); len(j.notes) < maxNotes && !slices.Contains(j.notes, text) {
		j.notes = append(j.notes, text)
	}
}

// withNotes returns the result of a job that is done.
func (j *job) withNotes() *sdk.CallToolResult {
	j.noting.Lock()
	defer j.noting.Unlock()
	for _, note := range j.notes {
		j.result.Content = append(j.result.Content, &sdk.TextContent{Text: note})
	}
	return j.result
}
