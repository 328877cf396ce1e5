package console

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func answer(r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	Handler().ServeHTTP(w, r)
	return w
}

func TestEveryAnswerCarriesThePolicy(t *testing.T) {
	for _, c := range []struct {
		method, path string
		status       int
	}{
		{"GET", "/", 200},
		{"HEAD", "/", 200},
		{"POST", "/", 405},
		{"GET", "/missing.js", 404},
		{"GET", "/views/", 404},
		{"GET", "/../static/index.html", 404},
	} {
		t.Run(c.method+" "+c.path, func(t *testing.T) {
			w := answer(httptest.NewRequest(c.method, c.path, nil))
			assert.Equal(t, c.status, w.Code)
			policy := w.Header().Get("Content-Security-Policy")
			for _, directive := range []string{"default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for 'script'"} {
				assert.Contains(t, policy, directive)
			}
			assert.NotContains(t, policy, "unsafe")
			assert.Equal(t, "nosniff", w.Header().Get("X-Content-Type-Options"))
			assert.Equal(t, "no-referrer", w.Header().Get("Referrer-Policy"))
		})
	}
}

func TestEveryFileIsServedAndRevalidated(t *testing.T) {
	require.NoError(t, fs.WalkDir(static, "static", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		r := httptest.NewRequest("GET", strings.TrimPrefix(name, "static"), nil)
		w := answer(r)
		assert.Equal(t, http.StatusOK, w.Code, name)
		r.Header.Set("If-None-Match", w.Header().Get("ETag"))
		assert.Equal(t, http.StatusNotModified, answer(r).Code, name)
		return nil
	}))
}
