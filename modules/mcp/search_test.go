package mcp_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/adjutant/adjutant/modules/mcp"
)

func described(t *testing.T, name string, tools ...string) mcp.Config {
	for i, tool := range tools {
		method, description, _ := strings.Cut(tool, ": ")
		tools[i] = fmt.Sprintf(`{"name":%q,"description":%q}`, method, description)
	}
	config := (&mock{tools: strings.Join(tools, ",")}).config(t)
	config.Name = name
	return config
}

func TestSearchFindsWhatIsMeant(t *testing.T) {
	var generated []string
	for i := range 2000 {
		verb := []string{"read", "list", "create", "update", "delete"}[i%5]
		generated = append(generated, fmt.Sprintf("%s_widget%d: It can %[1]s the settings of widget %[2]d in a project.", verb, i/5))
	}
	h := newHost(t, trusting(t), mcp.Options{}, described(t, "cloud", generated...),
		described(t, "files", "read_file: Read a file.", "read_text_file: Read a file as text.", "read_media_file: Read an image.", "read_multiple_files: Read several files.",
			"create_directory: Make a directory."),
		described(t, "office", "list_messages: List the messages in a mailbox.", "send_mail: Send a mail.", "create_event: Put an event in the calendar."),
		described(t, "world", "a: 查询城市的天气预报", "b: 請求書を送信します", "c: Найти документы по названию", "d: Créer une réservation", "e: 회의실을 예약합니다"))
	h.run(``)
	first := regexp.MustCompile(`(?m)^\w+\.\w+`)
	for query, want := range map[string]string{
		"read inbox email reply": "Office.list_messages", "schedule a meeting": "Office.create_event", "new folder": "Files.create_directory",
		"reading files": "Files.read_file", "Cloud.delete_widget399": "Cloud.delete_widget399",
		"天气": "World.a", "請求書": "World.b", "поиск документов": "World.c", "creer reservation": "World.d", "회의실 예약": "World.e",
	} {
		found := first.FindAllString(h.servers.Search(t.Context(), h.policy, query), 2)
		assert.Contains(t, found, want, query)
	}
	assert.Regexp(t, `(?s)Office: create_event, list_messages, send_mail\n# Office's server says: Prices are in cents\.`, h.servers.Search(t.Context(), h.policy, "office"))
}

func TestSearchShowsWhatResultsHaveTaught(t *testing.T) {
	for result, want := range map[string]string{
		`{"structuredContent":{"rows":[{"id":1,"due":null},{"id":2.5,"due":"x","tag":true}],"by":{"a@b.example":1}}}`: "-> {rows: [{id: Numeric, due: nil | String, ?tag: true | false}], by: Hash}",
		`{"content":[{"type":"text","text":"[{\"name\":\"Ann\"}]"}]}`:                                                 "It returns JSON as text, which JSON.parse reads as [{name: String}]",
		`{"structuredContent":{"words":2},"content":[{"type":"text","text":"the body"}]}`:                             "MCP.content(result)",
	} {
		h := answering(result).host(t)
		h.run(`Shop.echo(path: "a.txt")`)
		assert.NotContains(t, h.servers.Search(t.Context(), h.policy, "echo"), want, "a file's shape is not the tool's")
		h.run(`Shop.echo`)
		assert.Contains(t, h.servers.Search(t.Context(), h.policy, "echo"), want)
	}
}
