package session

import (
	"bufio"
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
func (p *place) readEvents(stream io.Reader, visit func(name string, data []byte) bool) error {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, MaxMessageBytes)
	name, id := "", p.lastID
	var data []byte
	for lines.Scan() {
		field, value, _ := bytes.Cut(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")), []byte(":"))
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
			data = append(append(data, value...), '\n')
			if len(data) > MaxMessageBytes {
				return errTooLarge
			}
		}
		if len(lines.Bytes()) > 0 {
			continue
		}
		p.lastID = id
		if len(data) > 1 && !visit(name, data) {
			return nil
		}
		name, data = "", nil
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errTooLarge
	}
	// A last event may lack its blank line. One that was cut off is sent again, if it can be.
	if len(data) > 1 && lines.Err() == nil && p.lastID == "" {
		visit(name, data)
	}
	return lines.Err()
}

func isMessage(event string) bool { return event == "" || event == "message" }
