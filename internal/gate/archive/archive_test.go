package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/gate/rules"
)

const (
	key         = "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n"
	certificate = "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n"
)

func isSecret(name string, content rules.Content) bool {
	return content == rules.HoldsSecret || content != rules.OnlyPublic && rules.IsSecretName(name)
}

const unsearched = "(unsearched)"

func find(content string) string {
	found, partial := Find(context.Background(), "packed.bin", strings.NewReader(content), isSecret)
	if partial {
		return unsearched
	}
	return found
}

// A packer takes names and contents in turn.
type packer func(files ...string) string

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func tarOf(files ...string) string {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for i := 0; i < len(files); i += 2 {
		must(0, w.WriteHeader(&tar.Header{Name: files[i], Size: int64(len(files[i+1]))}))
		must(io.WriteString(w, files[i+1]))
	}
	must(0, w.Close())
	return b.String()
}

func zipOf(method uint16) packer {
	return func(files ...string) string {
		var b bytes.Buffer
		w := zip.NewWriter(&b)
		for i := 0; i < len(files); i += 2 {
			must(io.WriteString(must(w.CreateHeader(&zip.FileHeader{Name: files[i], Method: method})), files[i+1]))
		}
		must(0, w.Close())
		return b.String()
	}
}

func gzipOf(name, content string) string {
	var b bytes.Buffer
	w := must(gzip.NewWriterLevel(&b, gzip.BestSpeed))
	w.Name = name
	must(io.WriteString(w, content))
	must(0, w.Close())
	return b.String()
}

var packers = map[string]packer{
	"tar": tarOf, "zip": zipOf(zip.Deflate), "stored zip": zipOf(zip.Store),
	"tar.gz":        func(files ...string) string { return gzipOf("", tarOf(files...)) },
	"tar in a zip":  func(files ...string) string { return zipOf(zip.Deflate)("a", "b", "inner", tarOf(files...)) },
	"zip in tar.gz": func(files ...string) string { return gzipOf("", tarOf("inner", zipOf(zip.Deflate)(files...))) },
}

func TestASecretFileIsFoundAndNoOther(t *testing.T) {
	for format, pack := range packers {
		t.Run(format, func(t *testing.T) {
			ordinary := []string{"a.txt", "PK and P", "app/.env.example", "A=", "cacert.pem", certificate, "app/.npmrc", ""}
			assert.True(t, Is([]byte(pack(ordinary...))))
			assert.Empty(t, find(pack(ordinary...)))
			for name, content := range map[string]string{
				"app/.env": "A=b", "home/.aws/config": "x", "notes.json": key, ".git/objects/pack/a.pack": "PACK", "all": "# v2 git bundle\n",
			} {
				assert.Equal(t, name, find(pack(append(ordinary, name, content)...)))
			}
			assert.Equal(t, ".env", find(pack("../../.env", "A=b")))
			assert.Equal(t, ".env", find(pack(".env", "A=b")+pack("a.txt", "appended")))
		})
	}
}

func TestASecretFileIsFoundAfterALargeOne(t *testing.T) {
	large := strings.Repeat("0123456789abcdef", rules.MaxSniffedBytes/8)
	for format, pack := range packers {
		assert.Equal(t, ".env", find(pack("large", large, ".env", "A=b")), format)
	}
}

func TestACompressedFileGoesByItsNameAndContent(t *testing.T) {
	assert.Equal(t, ".env", find(gzipOf(".env", "A=b")))
	assert.Equal(t, "packed", find(gzipOf("", key)))
	assert.Empty(t, find(gzipOf("access.log", "GET /")))
}

func TestArchivesThatRealProgramsMake(t *testing.T) {
	for _, command := range []string{
		"tar cf out app", "tar --format=posix -czf out app", "tar cf - app | bzip2 >out", "tar cf - app | xz >out", "tar cf - app | zstd >out",
		"python3 -m zipfile -c out app",
	} {
		t.Run(command, func(t *testing.T) {
			dir := t.TempDir()
			require.NoError(t, os.Mkdir(filepath.Join(dir, "app"), 0o755))
			for _, c := range []struct{ name, found string }{{"app/a.txt", ""}, {"app/.env", "app/.env"}} {
				require.NoError(t, os.WriteFile(filepath.Join(dir, c.name), []byte("A=b"), 0o600))
				cmd := exec.Command("sh", "-c", command)
				cmd.Dir = dir
				output, err := cmd.CombinedOutput()
				if err != nil && os.Getenv("CI") == "" {
					t.Skipf("%v: %s", err, output)
				}
				require.NoError(t, err, "%s", output)
				assert.Equal(t, c.found, find(string(must(os.ReadFile(filepath.Join(dir, "out"))))))
			}
		})
	}
}

type zeros struct{ read int }

func (z *zeros) Read(p []byte) (int, error) {
	clear(p)
	z.read += len(p)
	return len(p), nil
}

func TestASearchIsBounded(t *testing.T) {
	var header bytes.Buffer
	require.NoError(t, tar.NewWriter(&header).WriteHeader(&tar.Header{Name: "endless", Size: 1 << 32}))
	endless := new(zeros)
	found, partial := Find(t.Context(), "a.tar", io.MultiReader(&header, endless), isSecret)
	assert.Empty(t, found)
	assert.True(t, partial)
	assert.InDelta(t, maxWork, endless.read, 2*rules.MaxSniffedBytes)

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	found, _ = Find(cancelled, "a.tar", strings.NewReader(tarOf(".env", "A=b")), isSecret)
	assert.Empty(t, found)
}

func TestWhatCannotBeSearchedIsNotCleared(t *testing.T) {
	deep := tarOf(".env", "A=b")
	for range maxDepth {
		deep = gzipOf("", deep)
	}
	const wideZstd = "\x28\xb5\x2f\xfd\x00\x88\x09\x00\x00a" // one raw byte, with a window of 128 MiB
	for _, content := range []string{deep, "7z\xbc\xaf\x27\x1c..", tarOf("a", "Rar!\x1a\x07\x01\x00"), wideZstd} {
		assert.Equal(t, unsearched, find(content), "%.8q", content)
	}
}

func FuzzFind(f *testing.F) {
	for _, pack := range packers {
		f.Add(pack("a.txt", "text", "app/.env", "A=b"))
	}
	f.Fuzz(func(t *testing.T, content string) {
		found := find(content)
		assert.False(t, strings.HasPrefix(found, "/") || strings.HasPrefix(found, "../"), found)
	})
}
