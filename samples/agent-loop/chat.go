package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	maxReplyBytes = 4 << 20
	replyTimeout  = 5 * time.Minute
	// A busy endpoint is tried this often, with pauses that double from the first,
	// unless it says how long to wait. One that asks for more than the longest is given up.
	maxAttempts  = 6
	firstPause   = time.Second
	longestPause = 2 * time.Minute
)

// errCutOff comes with a reply that reached the model's limit of tokens.
var errCutOff = errors.New("the model's reply was cut off")

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// chat is a chat-completions endpoint.
type chat struct{ url, model, key string }

// complete returns the model's next reply. Asking for one changes nothing, so it is safe to ask again.
func (c chat) complete(ctx context.Context, messages []message) (string, error) {
	request, err := json.Marshal(map[string]any{"model": c.model, "messages": messages})
	if err != nil {
		return "", err
	}
	for attempt := 1; ; attempt++ {
		response, body, err := c.post(ctx, request)
		if err != nil {
			return "", err
		}
		if response.StatusCode == http.StatusOK {
			return replyIn(body)
		}
		pause := retryAfter(response, firstPause<<(attempt-1))
		busy := response.StatusCode == http.StatusTooManyRequests || response.StatusCode == http.StatusRequestTimeout || response.StatusCode >= http.StatusInternalServerError
		if !busy || attempt == maxAttempts || pause > longestPause {
			return "", fmt.Errorf("the endpoint gave no completion: %s: %.300s", response.Status, body)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

func (c chat) post(ctx context.Context, body []byte) (*http.Response, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(c.url, "/")+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := (&http.Client{Timeout: replyTimeout}).Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	return response, body, err
}

func retryAfter(response *http.Response, otherwise time.Duration) time.Duration {
	text := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		return time.Duration(min(seconds, time.Hour.Seconds()) * float64(time.Second))
	}
	if date, err := http.ParseTime(text); err == nil {
		return time.Until(date)
	}
	return otherwise
}

// replyIn returns the text of a completion, and an error unless the model finished it.
func replyIn(body []byte) (string, error) {
	var completion struct {
		Choices []struct {
			Message      struct{ Content, Refusal string }
			FinishReason string `json:"finish_reason"`
		}
	}
	if json.Unmarshal(body, &completion) != nil || len(completion.Choices) == 0 {
		return "", fmt.Errorf("the endpoint gave no completion: %.300s", body)
	}
	switch choice := completion.Choices[0]; {
	case strings.TrimSpace(choice.Message.Content) == "" || choice.FinishReason == "content_filter":
		return "", fmt.Errorf("the model gave no reply: %s", cmp.Or(choice.Message.Refusal, "its finish_reason is "+strconv.Quote(choice.FinishReason)))
	case choice.FinishReason == "length":
		return choice.Message.Content, errCutOff
	default:
		return choice.Message.Content, nil
	}
}
