// Package approval carries a gateway's questions to a person at another terminal, for
// a client that cannot ask them itself.
//
// A gateway's [Desk] listens on a Unix socket, in a folder that only its user can enter.
// [Attend], which is adjutant approvals, connects to every such socket. A script cannot
// connect to one at all. The programs that scripts and servers run are the same user's,
// so the desk asks the kernel who is calling, and takes only a process that has a
// terminal and was not started by Adjutant.
package approval

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// FolderVariable names another folder for the sockets. The gateway and the terminal must agree on it.
const FolderVariable = "ADJUTANT_APPROVALS"

// Folder returns where the sockets are. It depends on no other variable, because
// clients start their servers with few of them.
func Folder() string {
	if folder := os.Getenv(FolderVariable); filepath.IsAbs(folder) {
		return folder
	}
	return fmt.Sprintf("/tmp/adjutant-%d", os.Getuid())
}

// A Question is an elicitation's form.
type Question struct {
	Message string          `json:"message"`
	Schema  json.RawMessage `json:"schema"`
	// Full is the message with nothing cut short, or empty if nothing was.
	Full string `json:"full,omitempty"`
	// Elsewhere says that the client is asking, so the terminal only shows Full.
	Elsewhere bool `json:"elsewhere,omitempty"`
}

// An Answer is the person's.
type Answer struct {
	Accepted bool           `json:"accepted"`
	Content  map[string]any `json:"content,omitempty"`
}

// A message is one line on a socket. With an ID and nothing else, it withdraws that question.
type message struct {
	ID       int       `json:"id"`
	Question *Question `json:"question,omitempty"`
	Answer   *Answer   `json:"answer,omitempty"`
	// Refusal is why the desk does not take this terminal.
	Refusal string `json:"refusal,omitempty"`
}
