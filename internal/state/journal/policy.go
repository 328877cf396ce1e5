package journal

import (
	"bytes"

	"github.com/adjutant/adjutant/ifc"
)

// A paused turn is replayed under the policy that it was made under, since its calls
// have happened whatever the present one says of them. The present policy takes over
// at the ask that was put off.

// StorePolicy notes the policy under which the turn began, which is present unless the
// turn knows another.
func (t *Turn) StorePolicy(present *ifc.Policy) (err error) {
	if t.policy != nil {
		present = t.policy
	}
	if t.StoredPolicy == nil {
		t.StoredPolicy, err = present.MarshalBinary()
	}
	return err
}

// UnderItsPolicy returns a copy of a stored turn that is ready to be followed.
func (t *Turn) UnderItsPolicy(present *ifc.Policy) (*Turn, error) {
	ready := *t
	if t.StoredPolicy == nil {
		return &ready, nil
	}
	policy, err := storedPolicy(t.StoredPolicy, present)
	ready.policy = nil
	if policy != present {
		ready.policy = policy
	}
	return &ready, err
}

// OfFirstRelease returns a copy of a turn that the first release stored, to be followed under policy.
func (t *Turn) OfFirstRelease(policy *ifc.Policy) *Turn {
	ready := *t
	ready.FirstRelease, ready.policy = true, policy
	return &ready
}

// storedPolicy reads a policy. It returns present if that is the same, since only that
// one has the host's functions.
func storedPolicy(stored []byte, present *ifc.Policy) (*ifc.Policy, error) {
	if now, err := present.MarshalBinary(); err == nil && bytes.Equal(now, stored) {
		return present, nil
	}
	policy := new(ifc.Policy)
	return policy, policy.UnmarshalBinary(stored)
}

// enforce has the gate take up a stored policy for the rest of the turn.
func (t *Tape) enforce(stored []byte) error {
	policy, err := storedPolicy(stored, t.Policy)
	if err != nil {
		return t.Halt(err)
	}
	p := t.current()
	// The new policy may grant other variables.
	p.otherPolicy, p.process = policy != t.Policy, nil
	t.Enforce(policy)
	return nil
}
