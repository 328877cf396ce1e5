package modules_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm/effect"
)

const (
	grantDenied  = "GrantDeniedError"
	flowRejected = "RiskFlowRejectedError"
)

// A sandbox is an interpreter that starts in the folder work, inside a real
// temporary folder.
type sandbox struct {
	*testing.T
	*adjutant.Interpreter
	root string
}

func interpreter(t testing.TB, policy *ifc.Policy, handler effect.Handler, config adjutant.Config) *adjutant.Interpreter {
	t.Helper()
	config.Policy, config.Effects, config.Value = policy, handler, adjutant.ValueDropped
	config.Decide = func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} }
	in, err := adjutant.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, in.Close()) })
	return in
}

func parsePolicy(t testing.TB, text, dir string) *ifc.Policy {
	t.Helper()
	policy, err := ifc.ParsePolicy("policy.json", []byte(text), dir)
	require.NoError(t, err)
	return policy
}

// newSandbox protects work/audit/policy.json from change and work/audit/key from reading too.
func newSandbox(t *testing.T, policyText string, options effects.Options, files map[string]string) sandbox {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links and programs")
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	options.Dir = filepath.Join(root, "work")
	require.NoError(t, os.Mkdir(options.Dir, 0o755))
	for name, content := range files {
		name = filepath.Join(options.Dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(content), 0o644))
	}
	policy, err := parsePolicy(t, policyText, options.Dir).WithProtected(ifc.ReadOnly, filepath.Join(options.Dir, "audit/policy.json"))
	require.NoError(t, err)
	policy, err = policy.WithProtected(ifc.NoAccess, filepath.Join(options.Dir, "audit/key"))
	require.NoError(t, err)
	handler := effects.OS(options)
	t.Cleanup(func() { assert.NoError(t, handler.Close()) })
	s := sandbox{t, interpreter(t, policy, handler, adjutant.Config{Limits: ifc.Limits{MaxMemory: 32 << 20}}), root}
	s.prints("", `require "fileutils"; require "tempfile"; require "stringio"; require "find"; require "open3"`)
	return s
}

func (s sandbox) path(name string) string { return filepath.Join(s.root, "work", name) }

func (s sandbox) eval(source string) *adjutant.Result {
	result, _ := s.Eval(s.Context(), "test.rb", source)
	return result
}

func (s sandbox) prints(want, source string) *adjutant.Result {
	s.Helper()
	result := s.eval(source)
	if result.Error != nil {
		s.Errorf("%s\n%s", source, result.Error.Text(false))
	}
	assert.Equal(s, want, result.Stdout, source)
	return result
}

// raises also fails if it was only the assessment that stood in the way.
func (s sandbox) raises(class string, sources ...string) {
	s.Helper()
	for _, source := range sources {
		result := s.eval(source)
		if assert.NotNil(s, result.Error, source) {
			assert.Equal(s, class, result.Error.Class, "%s: %s", source, result.Error.Message)
		}
		for _, decision := range result.Decisions {
			assert.NotEqual(s, "assessment", decision.Rule, source)
		}
	}
}

// contents gives every file in the temporary folder, by its path from there.
func (s sandbox) contents() map[string]string {
	all := map[string]string{}
	require.NoError(s, filepath.WalkDir(s.root, func(name string, entry os.DirEntry, err error) error {
		var content []byte
		if err == nil && entry.Type().IsRegular() {
			content, err = os.ReadFile(name)
		}
		all[name[len(s.root):]] = string(content)
		return err
	}))
	return all
}
