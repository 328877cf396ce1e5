package store

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
	"time"
)

var namePattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$`)

// IsName reports whether text could be a name or an id.
func IsName(text string) bool { return namePattern.MatchString(text) }

func checkName(what, name string) error {
	if !IsName(name) {
		return Refuse(Invalid, "%s's name must be 1 to 64 letters, digits, dots, dashes or underscores, starting with a letter or digit", what)
	}
	return nil
}

// NewID makes an id. Those of one kind sort by when they were made.
func NewID(kind string) string {
	return firstID(kind, time.Now()) + strings.ToLower(rand.Text()[:12])
}

// firstID sorts before every id of a kind that is made at a time or later.
func firstID(kind string, at time.Time) string {
	return fmt.Sprintf("%s_%014x", kind, max(at.UnixMicro(), 0))
}

// newToken makes a token of 130 random bits, which is why a plain hash can stand for it.
func newToken(kind string) string { return "adj_" + kind + "_" + rand.Text() }

// Hash is a token as it is stored.
func Hash(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

// pastEveryID sorts after every id.
const pastEveryID = "z"
