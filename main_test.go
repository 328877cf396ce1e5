package adjutant_test

import (
	"log"
	"os"
	"testing"
)

// TestMain keeps what the tests apply and label out of the user's state folder.
func TestMain(m *testing.M) {
	state, err := os.MkdirTemp("", "state")
	if err == nil {
		err = os.Setenv("XDG_STATE_HOME", state)
	}
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(state)
	m.Run()
}
