package adjutant_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/vm/effect"
)

func TestAFailedApplyPutsFilesBackAndListsItsCalls(t *testing.T) {
	b := newBank(t)
	in := b.interpreter(t)
	plan := mustRehearse(t, in, `require "bank"; File.write("page.txt", "new"); File.write("new.txt", ""); raise "late" if pay(1)["number"] > 0`)
	assert.Equal(t, []bool{false, false, true}, []bool{plan.Calls[0].Irreversible, plan.Calls[1].Irreversible, plan.Calls[2].Irreversible})
	assert.Contains(t, plan.Text(), "(cannot be undone)")

	result, err := in.Apply(t.Context(), plan)
	require.Error(t, err)
	assert.Equal(t, "a page\n", b.file(t, "page.txt"))
	_, err = b.world.ReadFile("new.txt")
	require.Error(t, err)
	assert.Contains(t, result.Error.Hint, "Every file is as it was. These calls were begun and cannot be undone: pay.")
}

func TestApplyOnAFullDiskChangesNothing(t *testing.T) {
	b := newBank(t)
	in := b.interpreter(t)
	plan := mustRehearse(t, in, `File.write("page.txt", "new"); File.write("large", "x" * 10_000)`)
	b.world.MaxDisk = 1000
	result, err := in.Apply(t.Context(), plan)
	require.ErrorContains(t, err, "ENOSPC")
	assert.Equal(t, "Every file is as it was.", result.Error.Hint)
	assert.Equal(t, "a page\n", b.file(t, "page.txt"))
}

func TestAPlanAnnouncesTheRequestsThatApplyRepeats(t *testing.T) {
	b, sent := newBank(t), 0
	b.world.Serve = func(effect.Request) (effect.Response, error) { sent++; return effect.Response{}, nil }
	in := b.interpreter(t)
	plan := mustRehearse(t, in, `require "net/http"; Net::HTTP.new("example.com").request(Net::HTTP::Get.new("/")); nil`)
	assert.True(t, plan.Calls[0].Repeated && !plan.Calls[0].Irreversible)
	assert.Contains(t, plan.Text(), "apply sends it once more")
	_, err := in.Apply(t.Context(), plan)
	require.NoError(t, err)
	assert.Equal(t, 2, sent)
}

func TestScriptsCannotReachSavedFiles(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("XDG_STATE_HOME", dir)
	_, err := journalingIn(t, dir).Eval(t.Context(), "a.rb", `Dir.children("adjutant/transactions")`)
	assert.ErrorContains(t, err, "which no grant permits")
}

func TestAPlanThatLooksAtNothingIsAppliedOnce(t *testing.T) {
	dir := t.TempDir()
	plan := mustRehearse(t, journalingIn(t, dir), `puts "done"`)
	_, err := journalingIn(t, dir).Apply(t.Context(), plan)
	require.NoError(t, err)
	_, err = journalingIn(t, dir).Apply(t.Context(), plan)
	assert.True(t, errors.Is(err, adjutant.ErrSpent), err)
}
