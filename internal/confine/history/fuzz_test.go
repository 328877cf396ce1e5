//go:build unix

package history

import (
	"bytes"
	"compress/zlib"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/gate/rules"
)

func FuzzPatch(f *testing.F) {
	f.Add([]byte("abcdef"), []byte{6, 5, 0x91, 1, 3, 2, 'x', 'y'})
	made, err := patch([]byte("abcdef"), []byte{6, 5, 0x91, 1, 3, 2, 'x', 'y'})
	require.NoError(f, err)
	require.Equal(f, "bcdxy", string(made))
	f.Fuzz(func(t *testing.T, base, delta []byte) {
		made, _ := patch(base, delta)
		for _, b := range made[:min(len(made), 64)] {
			assert.True(t, bytes.IndexByte(base, b) >= 0 || bytes.IndexByte(delta, b) >= 0)
		}
	})
}

func FuzzLooseObject(f *testing.F) {
	f.Add([]byte("blob 3\x00abc"))
	f.Add([]byte("tree 99999999999\x00"))
	f.Fuzz(func(t *testing.T, content []byte) {
		var file bytes.Buffer
		w := zlib.NewWriter(&file)
		_, _ = w.Write(content)
		require.NoError(t, w.Close())
		if o, err := new(inflater).loose(bytes.NewReader(file.Bytes()), rules.MaxSniffedBytes); err == nil {
			assert.True(t, bytes.Contains(content, o.data))
		}
	})
}

func FuzzIndex(f *testing.F) {
	for _, version := range []string{"\x02", "\x04"} {
		f.Add([]byte("DIRC\x00\x00\x00" + version + "\x00\x00\x00\x01" + string(make([]byte, 62)) + "\x00.env\x00"))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		r := &repository{idSize: 20, record: emptyRecord()}
		r.surveyIndex(content)
		for name, ids := range r.Names {
			assert.LessOrEqual(t, len(name), maxNameBytes)
			assert.Zero(t, len(ids)%r.idSize)
		}
	})
}
