package modules_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/adjutant/adjutant/modules"
)

// The gate would refuse such a call, since no assessment lists it.
func TestASummarizedLibraryDeclaresItsRiskyCalls(t *testing.T) {
	risky := regexp.MustCompile(`(?m)^[^#"\n]*(\b(File|IO|Dir|FileUtils|Pathname|Tempfile|Open3|Net::HTTP)\.\w|\bENV\[|\b(system|Pathname)\()`)
	summarized := 0
	for _, library := range new(modules.Registry).All() {
		if library.Summary != nil {
			summarized++
			source := library.Source
			for name := range library.Summary.Calls {
				source = regexp.MustCompile(`def (self\.)?`+regexp.QuoteMeta(name)+`\(.*`).ReplaceAllString(source, "")
			}
			assert.Empty(t, risky.FindAllString(source, -1), library.Names[0])
		}
	}
	assert.Positive(t, summarized)
}
