package ifc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/adjutant/adjutant/risk"
)

// maxPolicyBytes bounds a policy's text. It leaves room for some 10,000 rules.
const maxPolicyBytes = 2 << 20

// LoadPolicy reads a JSON or YAML policy and protects its file from scripts.
// Rules may use hostTags beside the built-in tags.
func LoadPolicy(path string, hostTags ...risk.Tag) (*Policy, error) {
	data, err := readLimited(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the policy: %w", err)
	}
	p, err := ParsePolicy(path, data, filepath.Dir(path), hostTags...)
	if err != nil {
		return nil, err
	}
	return p.WithProtected(ReadOnly, path)
}

// readLimited reads just enough of a file to tell that it is too long.
func readLimited(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxPolicyBytes+1))
}

// ParsePolicy reads a JSON or YAML policy whose relative paths start from dir. The
// name appears in errors. A fault in the text is a *PolicyError.
func ParsePolicy(name string, data []byte, dir string, hostTags ...risk.Tag) (*Policy, error) {
	return parsePolicy(name, data, dir, nil, hostTags)
}

// ParseHostedPolicy is ParsePolicy for an author who may not read this machine's
// files. What a guard names as its facts is not opened, but passed to facts.
func ParseHostedPolicy(name string, data []byte, dir string, facts func(name string) FactsFunc, hostTags ...risk.Tag) (*Policy, error) {
	if facts == nil {
		return nil, errors.New("a hosted policy needs a function that finds its guards' facts")
	}
	return parsePolicy(name, data, dir, facts, hostTags)
}

func parsePolicy(name string, data []byte, dir string, facts func(string) FactsFunc, hostTags []risk.Tag) (*Policy, error) {
	document, err := ParseDocument(name, data, hostTags...)
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, fmt.Errorf("cannot find the policy's folder: %w", err)
	}
	c := compiler{policy: &Policy{name: name, text: string(data), dir: dir, hostTags: hostTags}, facts: facts}
	c.compile(document)
	if c.fault != nil {
		return nil, c.fault
	}
	return c.policy, nil
}
