//go:build mutants

package labelcheck

import (
	"slices"
	"testing"

	"github.com/adjutant/adjutant/internal/testkit/mutant"
)

// patience is how many programs may run before a missing rule counts as unnoticed.
const patience = 30_000

func TestEveryMissingRuleIsCaught(t *testing.T) {
	defer func() { mutant.Off = mutant.None }()
	for rule := mutant.None + 1; rule < mutant.Sealing; rule++ {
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

func TestEveryMissingRuleOfSealingIsCaught(t *testing.T) {
	defer func() { mutant.Off = mutant.None }()
	for mutant.Off = mutant.Sealing; mutant.Off < mutant.Rules; mutant.Off++ {
		caught := slices.IndexFunc(attempts, func(script string) bool { return attemptLeaks(script) != "" })
		if caught >= 0 {
			t.Logf("rule %d: %s", mutant.Off, attempts[caught])
		} else if failureIsHeld() {
			t.Errorf("no attempt noticed that rule %d was off", mutant.Off)
		}
	}
}
