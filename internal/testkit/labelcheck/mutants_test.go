//go:build mutants

package labelcheck

import (
	"testing"

	"github.com/adjutant/adjutant/internal/testkit/mutant"
)

// patience is how many programs may run before a missing rule counts as unnoticed.
const patience = 30_000

func TestEveryMissingRuleIsCaught(t *testing.T) {
	defer func() { mutant.Off = mutant.None }()
	for rule := mutant.None + 1; rule < mutant.Rules; rule++ {
		number := 0
		for ; number < patience; number++ {
			mutant.Off = rule
			if failure, _ := checkProgram(number); failure == "" {
				continue
			}
			mutant.Off = mutant.None
			if failure, _ := checkProgram(number); failure == "" {
				break
			}
		}
		t.Logf("rule %d: program %d", rule, number)
		if number == patience {
			t.Errorf("no program noticed that rule %d was off", rule)
		}
	}
}
