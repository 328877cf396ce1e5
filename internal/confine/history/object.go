//go:build unix

package history

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"strconv"
	"syscall"
)

// maxObject bounds a commit, a tree or a secret file. A real one is far smaller.
const maxObject = 64 << 20

var errDamaged = errors.New("an object is damaged or too large")

// A kind is an object's type, numbered as in a pack.
type kind uint8

const (
	commit kind = 1 + iota
	tree
	blob
	tag
	_
	offsetDelta
	idDelta
)

var kinds = map[string]kind{"commit": commit, "tree": tree, "blob": blob, "tag": tag}

type object struct {
	kind kind
	data []byte
}

// openRegular does not wait for a pipe that stands in a file's place.
func openRegular(name string) (*os.File, int64, error) {
	f, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0, errors.Join(errors.New(name+" is not a file"), f.Close())
	}
	return f, info.Size(), nil
}

// readRegular returns up to limit bytes of a file.
func readRegular(name string, limit int64) ([]byte, error) {
	f, size, err := openRegular(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	content := make([]byte, min(size, limit))
	_, err = io.ReadFull(f, content)
	return content, err
}

// An inflater reuses its buffers, which cost more than most objects do.
type inflater struct {
	source *bufio.Reader
	zlib   io.ReadCloser
}

func (z *inflater) start(file io.ReaderAt, at int64) (err error) {
	if z.source == nil {
		z.source = bufio.NewReader(nil)
	}
	z.source.Reset(io.NewSectionReader(file, at, math.MaxInt64-at))
	if z.zlib != nil {
		return z.zlib.(zlib.Resetter).Reset(z.source, nil)
	}
	z.zlib, err = zlib.NewReader(z.source)
	return err
}

func (z *inflater) read(size int64) ([]byte, error) {
	if size < 0 || size > maxObject {
		return nil, errDamaged
	}
	data := make([]byte, size)
	_, err := io.ReadFull(z.zlib, data)
	return data, err
}

// loose reads an object that has a file of its own. Of a blob it reads up to limit bytes.
func (z *inflater) loose(file io.ReaderAt, limit int64) (o object, err error) {
	if err := z.start(file, 0); err != nil {
		return o, err
	}
	var header []byte
	for next := []byte{1}; next[0] != 0; header = append(header, next[0]) {
		if _, err := io.ReadFull(z.zlib, next); err != nil || len(header) > 32 {
			return o, errDamaged
		}
	}
	name, digits, _ := bytes.Cut(header[:len(header)-1], []byte(" "))
	size, err := strconv.ParseInt(string(digits), 10, 64)
	if o.kind = kinds[string(name)]; err != nil || o.kind == 0 {
		return o, errDamaged
	}
	if o.kind == blob {
		size = min(size, limit)
	}
	o.data, err = z.read(size)
	return o, err
}

// patch makes an object from its base and a delta, which is two sizes and then
// instructions that each copy from the base or insert their own bytes.
func patch(base, delta []byte) ([]byte, error) {
	rest := bytes.NewBuffer(delta)
	_, _ = binary.ReadUvarint(rest) // if it fails, so does the next
	size, err := binary.ReadUvarint(rest)
	if err != nil || size > maxObject {
		return nil, errDamaged
	}
	made := make([]byte, 0, size)
	for rest.Len() > 0 && uint64(len(made)) <= size {
		op, _ := rest.ReadByte()
		if op < 0x80 {
			made = append(made, rest.Next(int(op))...)
			continue
		}
		var fields uint64 // four bytes of offset and three of length, each there if its bit is set
		for i := range 7 {
			if op>>i&1 != 0 {
				b, _ := rest.ReadByte()
				fields |= uint64(b) << (8 * i)
			}
		}
		from, length := fields&math.MaxUint32, fields>>32
		if length == 0 {
			length = 0x10000
		}
		if from+length > uint64(len(base)) {
			return nil, errDamaged
		}
		made = append(made, base[from:from+length]...)
	}
	if uint64(len(made)) != size {
		return nil, errDamaged
	}
	return made, nil
}

// readOffset reads git's other form of a number, in which no two spellings have one value.
func readOffset(r io.ByteReader) (n int64, err error) {
	for n = -1; ; {
		b, err := r.ReadByte()
		if n = (n+1)<<7 | int64(b&0x7f); err != nil || n < 0 {
			return 0, errDamaged
		} else if b < 0x80 {
			return n, nil
		}
	}
}
