package session

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

func isEventStream(response *http.Response) bool {
	return strings.HasPrefix(strings.ToLower(response.Header.Get("Content-Type")), "text/event-stream")
}

// A place is where to take up a stream of server-sent events that has broken off.
type place struct {
	lastID string
	retry  time.Duration
}

// readEvents passes a stream's events to visit until that returns false or the stream ends.
func (p *place) readEvents(stream io.Reader, limit int, visit func(name string, data []byte) bool) error {
	lines := newLineReader(&lineFeeds{from: stream}, limit)
	name, id := "", p.lastID
	var data []byte
	for {
		line, whole, err := lines.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		} else if !whole {
			return tooLarge(limit)
		}
		field, value, _ := bytes.Cut(bytes.TrimPrefix(line, []byte("\ufeff")), []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch string(field) {
		case "event":
			name = string(value)
		case "id":
			id = string(value)
		case "retry":
			if ms, err := strconv.ParseUint(string(value), 10, 31); err == nil {
				p.retry = time.Duration(ms) * time.Millisecond
			}
		case "data":
			if data == nil {
				data = value
			} else {
				data = append(data, value...)
			}
			if data = append(data, '\n'); len(data) > limit {
				return tooLarge(limit)
			}
		}
		if len(line) > 0 {
			continue
		}
		p.lastID = id
		if len(data) > 1 && !visit(name, data) {
			return nil
		}
		name, data = "", nil
	}
	// A last event may lack its blank line. One that was cut off is sent again, if it can be.
	if len(data) > 1 && p.lastID == "" {
		visit(name, data)
	}
	return nil
}

func isMessage(event string) bool { return event == "" || event == "message" }

// lineFeeds reads a stream of events, whose lines may end in CR, LF or both, as if all ended in LF.
type lineFeeds struct {
	from    io.Reader
	afterCR bool
}

func (r *lineFeeds) Read(p []byte) (kept int, err error) {
	n, err := r.from.Read(p)
	for _, b := range p[:n] {
		switch {
		case b == '\r':
			p[kept] = '\n'
			kept++
		case b != '\n' || !r.afterCR:
			p[kept] = b
			kept++
		}
		r.afterCR = b == '\r'
	}
	return kept, err
}
