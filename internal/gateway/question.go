package gateway

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A question is on its way from a script to the person behind the client.
type question struct {
	form *sdk.ElicitParams
	// advice is for the model, if nobody can be asked.
	advice string
	// answer is given nil if nobody could be.
	answer chan *sdk.ElicitResult
}

// ask puts a question through the request that is attending ctx's job, and returns
// the form as it was accepted.
func ask(ctx context.Context, message, advice string, fields map[string]any) (filled map[string]any, accepted bool) {
	form := &sdk.ElicitParams{Mode: "form", Message: message, RequestedSchema: map[string]any{"type": "object", "properties": fields}}
	q := question{form, advice, make(chan *sdk.ElicitResult, 1)}
	select {
	case ctx.Value(jobKey{}).(*job).questions <- q:
	case <-ctx.Done():
	}
	select {
	case answer := <-q.answer:
		if answer != nil && answer.Action == "accept" {
			return answer.Content, true
		}
	case <-ctx.Done():
	}
	return nil, false
}
