package upstream

import (
	"context"
	"encoding/json"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adjutant/adjutant/internal/upstream/session"
)

// Prompts lists the server's prompts. One that is not running, or that fails, has none.
func (s *Server) Prompts(ctx context.Context) (prompts []*sdk.Prompt) {
	if _, failure := s.State(); failure != nil {
		return nil
	}
	var listed session.Listing
	_ = s.use(ctx, "prompts/list", func(current *session.Session, _ []*Tool) (err error) {
		if current.Capabilities.Prompts != nil {
			listed, err = current.List(ctx, "prompts/list", "prompts")
		}
		return err
	})
	for _, item := range listed.Items {
		prompt := new(sdk.Prompt)
		if json.Unmarshal(s.shown(item), prompt) == nil && prompt.Name != "" {
			prompts = append(prompts, prompt)
		}
	}
	return prompts
}

// Prompt returns one of the server's prompts, filled in.
func (s *Server) Prompt(ctx context.Context, name string, arguments map[string]string) (*sdk.GetPromptResult, error) {
	result := new(sdk.GetPromptResult)
	params := map[string]any{"name": name}
	if arguments != nil {
		params["arguments"] = arguments
	}
	err := s.use(ctx, "the prompt "+name, func(current *session.Session, _ []*Tool) error {
		raw, err := current.Call(ctx, session.Request{Method: "prompts/get", Params: params})
		switch {
		case err != nil:
			return err
		case s.set.secrets.InJSON(raw):
			return errors.New("the prompt holds a server's credential")
		}
		return json.Unmarshal(raw, result)
	})
	if err != nil {
		return nil, errors.New(s.set.secrets.Redact(err.Error()))
	}
	return &sdk.GetPromptResult{Description: result.Description, Messages: result.Messages}, nil
}
