package gateway

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// maxReplyBytes is about 3,000 tokens. It is for a reply's main text, and
	// maxAsideBytes for each of the others.
	maxReplyBytes = 12_000
	maxAsideBytes = 1_500
	// maxPageBytes is the most that read_output returns, and already a large part of a model's context.
	maxPageBytes = 256 << 10
	// The newest text is always kept, and earlier ones within these bounds.
	maxKeptTexts = 32
	maxKeptBytes = 16 << 20
)

// outputs keeps the texts that replies have cut. All have passed the output gate.
type outputs struct {
	mu sync.Mutex
	// texts[0] has the id forgotten+1.
	texts     []string
	forgotten int
}

// abridge returns the start and end of a text that is longer than limit, and says how to read the rest.
func (o *outputs) abridge(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head, tail := boundary(text, limit*3/4), boundary(text, len(text)-limit/4)
	return fmt.Sprintf("%s\n[…%d bytes are left out. Print only what you need, or call read_output(id: %d, offset: %d).]\n%s",
		text[:head], tail-head, o.keep(text), head, text[tail:])
}

// boundary returns the start of the character that holds the byte at i.
func boundary(text string, i int) int {
	for least := max(i-utf8.UTFMax, 0); least < i && i < len(text) && !utf8.RuneStart(text[i]); {
		i--
	}
	return i
}

func (o *outputs) keep(text string) (id int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	size := 0
	for _, earlier := range o.texts {
		size += len(earlier)
	}
	for len(o.texts) >= maxKeptTexts || size > maxKeptBytes {
		size -= len(o.texts[0])
		o.texts[0], o.texts, o.forgotten = "", o.texts[1:], o.forgotten+1
	}
	o.texts = append(o.texts, text)
	return o.forgotten + len(o.texts)
}

func (c *conversation) readOutput(_ context.Context, _ *sdk.CallToolRequest, given arguments) *sdk.CallToolResult {
	o := &c.outputs
	o.mu.Lock()
	defer o.mu.Unlock()
	if given.ID <= o.forgotten || given.ID > o.forgotten+len(o.texts) {
		return failure(fmt.Errorf("no text is kept under the id %d", given.ID))
	}
	text := o.texts[given.ID-o.forgotten-1]
	if given.Offset < 0 || given.Offset >= len(text) || given.Length < 0 {
		return failure(fmt.Errorf("that is outside the text, which has %d bytes", len(text)))
	}
	length := min(max(cmp.Or(given.Length, maxReplyBytes), 2*utf8.UTFMax), maxPageBytes)
	start, end := boundary(text, given.Offset), boundary(text, min(given.Offset+length, len(text)))
	if end == len(text) {
		return textResult(text[start:], false)
	}
	return textResult(fmt.Sprintf("%s\n[…%d bytes follow, from offset %d.]", text[start:end], len(text)-end, end), false)
}
