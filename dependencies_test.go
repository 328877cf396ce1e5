package adjutant_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A host that only runs scripts must not link what the commands bring.
func TestAHostLinksNoMCPDatabaseOrTelemetry(t *testing.T) {
	const heavy = `(?m)^.*(modelcontextprotocol|/mcp\b|\bdatabase/sql|sqlite|/pgx|/lib/pq|telemetry|opencensus|prometheus).*$`
	dependencies := func(packages ...string) string {
		list, err := exec.Command("go", append([]string{"list", "-deps"}, packages...)...).Output()
		require.NoError(t, err)
		return string(list)
	}
	assert.NotRegexp(t, heavy, dependencies(".", "./ifc/audit", "./modules/effects"))
	assert.Regexp(t, heavy, dependencies("./cmd/adjutant"))
}
