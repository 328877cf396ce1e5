package erb

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/parser"
)

// A template without code must become Ruby, on as many lines, whatever its bytes.
func FuzzTranslate(f *testing.F) {
	for _, template := range []string{"a\"#{b}\\\n", "<%# a\nb -%>\r\n\xff\x00", "%% a\n<%% b %%>", "  <%- -%>\n<%"} {
		f.Add(template, "%-")
		f.Add(template, "<>")
	}
	f.Fuzz(func(t *testing.T, template, mode string) {
		ruby := translate(template, mode, "out")
		require.LessOrEqual(t, len(ruby), (len(template)+2)*(growth+2))
		if !strings.Contains(template, "%") {
			_, err := parser.Parse("a.erb", []byte(ruby))
			require.NoError(t, err)
			require.Equal(t, strings.Count(template, "\n"), strings.Count(ruby, "\n"))
		}
	})
}
