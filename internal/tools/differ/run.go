package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
)

var (
	//go:embed driver.rb
	driverScript string
	//go:embed oracle.rb
	oracleScript string
	//go:embed right.rb
	rightScript string
)

const (
	// limited is the outcome of a call that does not end, or fills the memory.
	limited = "limit"
	// crashed is the outcome of a call that kills CRuby.
	crashed = "!crash"
	// batchSize calls share one evaluation and its limits.
	batchSize = 500
	// CRuby gets briefSeconds for a call that met a limit here, else ampleSeconds.
	briefSeconds, ampleSeconds = 0.1, 5.0
)

// runHere gives the outcome of each call in Adjutant.
func runHere(table string, calls []call) (outcomes []string, err error) {
	handler := effects.OS(effects.Options{Location: time.UTC})
	defer func() { _ = handler.Close() }()
	in, err := adjutant.New(adjutant.Config{
		Policy:  ifc.RejectAll(),
		Decide:  func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} },
		Effects: handler,
		Limits:  ifc.Limits{MaxMemory: 16 << 20, MaxSteps: 1 << 20, Timeout: time.Minute},
		Value:   adjutant.ValueDropped,
	})
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }()
	ctx := context.Background()
	if _, err := in.Eval(ctx, "-e", table+driverScript); err != nil {
		return nil, err
	}
	for len(outcomes) < len(calls) {
		var batch []any
		for _, c := range calls[len(outcomes):min(len(calls), len(outcomes)+batchSize)] {
			row := []any{c.method.name}
			for _, place := range c.places() {
				row = append(row, place)
			}
			batch = append(batch, row)
		}
		if err := in.Set("$calls", batch); err != nil {
			return nil, err
		}
		result, err := in.Eval(ctx, "batch.rb", "$calls.each { |call| puts perform(call) }")
		if result == nil {
			return nil, err
		}
		outcomes = append(outcomes, lines(result.Stdout)...)
		switch {
		case err == nil:
		case result.Status != adjutant.StatusLimit:
			outcomes = append(outcomes, fmt.Sprintf("stopped: %q", err))
		case result.Stdout == "": // otherwise the earlier calls may have used the room
			outcomes = append(outcomes, limited)
		}
	}
	return outcomes, nil
}

// runCRuby gives the outcome of each call in the ruby on PATH, which it starts
// again only after a crash.
func runCRuby(table string, calls []call, ours []string) (outcomes []string, err error) {
	input := make([]string, len(calls))
	for i, c := range calls {
		seconds := ampleSeconds
		if ours[i] == limited {
			seconds = briefSeconds
		}
		input[i] = fmt.Sprintln(seconds, c.method.name, strings.Trim(fmt.Sprint(c.places()), "[]"))
	}
	for len(outcomes) < len(calls) {
		var complaint strings.Builder
		ruby := exec.Command("ruby", "--disable-gems", "-e", table+driverScript+rightScript+rightMethods()+oracleScript)
		ruby.Env = append(os.Environ(), "TZ=UTC", "LANG=C.UTF-8", "LC_ALL=C.UTF-8")
		ruby.Stdin, ruby.Stderr = strings.NewReader(strings.Join(input[len(outcomes):], "")), &complaint
		output, err := ruby.Output()
		outcomes = append(outcomes, lines(string(output))...)
		switch {
		case strings.Contains(complaint.String(), "[BUG]"):
			if len(output) == 0 { // otherwise an earlier call may have done the damage
				outcomes = append(outcomes, crashed)
			}
		case err != nil:
			return nil, fmt.Errorf("ruby failed after %d calls: %w\n%s", len(outcomes), err, &complaint)
		case len(outcomes) != len(calls):
			return nil, fmt.Errorf("ruby gave %d outcomes for %d calls", len(outcomes), len(calls))
		}
	}
	return outcomes, nil
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}
