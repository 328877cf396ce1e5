package digest

import (
	"encoding"
	"fmt"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// What snapshots keep of this package.
func init() {
	rt.Saved[state]("Digest")
	rt.SavedAs(saveState, restoreState)
}

// savedState has the bytes that Go's own hashes write of their progress.
type savedState struct {
	Algorithm string
	Progress  []byte
}

// saveState cannot keep an HMAC, whose key the hash does not give up, nor a hash of a sealed secret.
func saveState(s *state) (savedState, error) {
	if s.hash == nil {
		return savedState{}, nil
	}
	marshaler, ok := s.hash.(encoding.BinaryMarshaler)
	if !ok || s.secret != 0 {
		return savedState{}, rt.ErrNotSaved
	}
	progress, err := marshaler.MarshalBinary()
	return savedState{algorithms[s.algorithm].name, progress}, err
}

func restoreState(saved savedState) (state, error) {
	if saved.Algorithm == "" {
		return state{}, nil
	}
	for i, a := range algorithms {
		if a.name == saved.Algorithm {
			s := algorithm(i).start()
			return s, s.hash.(encoding.BinaryUnmarshaler).UnmarshalBinary(saved.Progress)
		}
	}
	return state{}, fmt.Errorf("there is no digest %.40q", saved.Algorithm)
}
