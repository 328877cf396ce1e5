package echo

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAWholeSecretIsFound(t *testing.T) {
	const secret = `a+b/c"d<e f`
	var f Finder
	assert.True(t, f.IsEmpty())
	f.Add("abc")
	assert.True(t, f.IsEmpty(), "it would be found in every reply")
	f.Add(secret + "\n")
	for _, form := range []string{secret, `a+b/c\"d<e f`, `a+b\/c\"d<e f`, `a+b/c\"d\u003ce f`, "a%2Bb%2Fc%22d%3Ce+f", "a+b/c&#34;d&lt;e f"} {
		for _, text := range []string{form, "x" + form, form + "x", strings.Repeat("a+b", 1000) + form + "\n"} {
			assert.True(t, f.In(text), text)
		}
		assert.False(t, f.In(form[1:]), form)
		assert.False(t, f.In(form[:len(form)-1]+"x"), form)
	}
	assert.False(t, f.In(""))
}

func TestAnEncodedSecretIsFoundAtAnyOffset(t *testing.T) {
	for _, secret := range []string{"made-up-k3y??", "made-up-k3y>>>", "made-up-k3y~~~~"} {
		var f Finder
		f.AddEncoded(secret)
		for _, text := range []string{secret, "a" + secret + "b", "a:" + secret + "bc", "a=b" + secret} {
			for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
				assert.True(t, f.In(encoding.EncodeToString([]byte(text))), text)
				assert.False(t, f.In(encoding.EncodeToString([]byte(strings.Replace(text, "k3y", "key", 1)))), text)
			}
			assert.True(t, f.In(fmt.Sprintf("%x", text)) && f.In(fmt.Sprintf("%X", text)), text)
		}
	}
}

func TestSettingsAreFoundButNotTheirOrdinaryWords(t *testing.T) {
	var f Finder
	f.AddSettings("\uFEFFMODE=production\r\nexport API_KEY=\"k3y-alpha-7731\"\r\n# OLD=0ld-k3y-2210\nDB_PASSWORD=swordfish\nEMPTY=\n"+
		"URL=postgres://app:s3cr3tpw9@db/app\nOUT=build2024\n{\n  \"token\": \"abcdefghijklmnopqrst\",\n}\nghp_0123456789\n", "/srv/build2024\n")
	for _, text := range []string{
		".env:1:MODE=production", "k3y-alpha-7731", "0ld-k3y-2210", "swordfish", "s3cr3tpw9", `["abcdefghijklmnopqrst"]`, "ghp_0123456789",
	} {
		assert.True(t, f.In(text), text)
	}
	for _, text := range []string{"[DIR] production\n[DIR] build2024\n[FILE] .env", `ENV["API_KEY"]`, "EMPTY=", "{\n}", "postgres"} {
		assert.False(t, f.In(text), text)
	}
}
