package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

const (
	maxReplyBytes = 4 << 20
	replyTimeout  = 5 * time.Minute
)

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// chat is a chat-completions endpoint.
type chat struct{ url, model, key string }

func (c chat) complete(ctx context.Context, messages []message) (string, error) {
	body, err := json.Marshal(map[string]any{"model": c.model, "messages": messages})
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(c.url, "/")+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	if request.Header.Set("Content-Type", "application/json"); c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := (&http.Client{Timeout: replyTimeout}).Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes)); err != nil {
		return "", err
	}
	var reply struct{ Choices []struct{ Message message } }
	if response.StatusCode != http.StatusOK || json.Unmarshal(body, &reply) != nil || len(reply.Choices) == 0 {
		return "", fmt.Errorf("the endpoint gave no completion: %s: %.300s", response.Status, body)
	}
	return reply.Choices[0].Message.Content, nil
}
