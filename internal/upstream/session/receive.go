package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/adjutant/adjutant/internal/data"
)

const (
	methodListen       = "subscriptions/listen"
	codeMethodNotFound = -32601
)

var errMalformed = errors.New("its reply is not JSON, so the result is lost; it may have acted")

// An incoming message is a request, a notification or a reply.
type incoming struct {
	ID, Params, Error json.RawMessage
	Result            data.Part
	Method            string
}

func encode(message map[string]any) ([]byte, error) {
	message["jsonrpc"] = "2.0"
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(message)
	return line.Bytes(), err
}

// messageStart finds a message after what a server printed with no newline.
var messageStart = regexp.MustCompile(`\{\s*"(jsonrpc|result|id|error)"\s*:`)

// receive acts on one line or event from the server. Owner is the request on whose
// stream it came, if the transport has such streams. A reply keeps a part of text.
func (s *Session) receive(text []byte, owner *call) {
	text = bytes.TrimSpace(text)
	var batch []incoming
	if bytes.HasPrefix(text, []byte("[")) && json.Unmarshal(Mend(text), &batch) == nil {
		for _, m := range batch {
			s.dispatch(m, owner)
		}
		return
	}
	whole := bytes.HasPrefix(text, []byte("{"))
	if !whole {
		at := messageStart.FindIndex(text)
		if at == nil {
			return // a banner or a log
		}
		text = text[at[0]:]
	}
	var m incoming
	switch err := json.Unmarshal(Mend(text), &m); {
	case err == nil && (whole || m.Method == ""): // a log may quote our own request
		s.dispatch(m, owner)
	case err != nil && whole:
		if id, isReply := salvage(text); isReply {
			s.reply(id, owner, nil, errMalformed)
		}
	}
}

// reply finishes the request with this id. A reply that has none is for the request
// that owns the stream or, failing that, for the only one that is waiting.
func (s *Session) reply(id string, owner *call, result json.RawMessage, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	target := s.pending[strings.Trim(id, `"`)]
	switch {
	case target != nil:
	case owner != nil && err != nil:
		target = owner
	case err != nil && (id == "" || id == "null"):
		for _, c := range s.pending {
			if c.method == methodListen {
				continue
			}
			if target != nil {
				return
			}
			target = c
		}
	}
	if target != nil {
		target.finish(result, err)
	}
}

func (s *Session) dispatch(m incoming, owner *call) {
	switch {
	case m.Method == "" && m.Error != nil && string(m.Error) != "null":
		if m.ID != nil || owner != nil { // a log in JSON has an "error" too
			s.reply(string(m.ID), owner, nil, refusal(m.Error))
		}
	case m.Method == "" && m.Result != nil:
		s.reply(string(m.ID), owner, json.RawMessage(m.Result), nil)
	case m.Method == "":
	case m.ID != nil && string(m.ID) != "null":
		go s.answer(m, owner)
	case m.Method == "notifications/tools/list_changed":
		s.changed.Store(true)
	case m.Method == "notifications/subscriptions/acknowledged":
		var agreed struct {
			Notifications struct{ ToolsListChanged bool }
		}
		_ = json.Unmarshal(m.Params, &agreed) // then nothing is agreed
		s.changed.Store(true)                 // the last list was read before the subscription began
		s.notified.Store(agreed.Notifications.ToolsListChanged)
	case m.Method == "notifications/progress":
		var progress struct{ ProgressToken json.RawMessage }
		_ = json.Unmarshal(m.Params, &progress) // then it names no request
		s.mu.Lock()
		defer s.mu.Unlock()
		if c := s.pending[strings.Trim(string(progress.ProgressToken), `"`)]; c != nil {
			c.silence.renew()
		}
	}
}

func refusal(raw json.RawMessage) *Refusal {
	r := new(Refusal)
	_ = json.Unmarshal(raw, r) // some servers send only text
	if r.Message == "" {
		r.Message = string(raw)
	}
	return r
}

// answer replies to a request of the server's.
func (s *Session) answer(m incoming, owner *call) {
	reply := map[string]any{"id": m.ID}
	switch {
	case m.Method == "ping":
		reply["result"] = struct{}{}
	case m.Method == methodElicit && s.options.Elicits:
		reply["result"] = s.elicitDuring(owner, m.Params)
	default:
		reply["error"] = &Refusal{Code: codeMethodNotFound, Message: "this client does not have " + m.Method}
	}
	s.tell(reply)
}
