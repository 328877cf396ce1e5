package worker

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/adjutant/adjutant/internal/data"
)

// postDelay is how long a frame that needs no reply waits for another to be sent with.
const postDelay = 20 * time.Millisecond

// A pipe carries frames. Each is two lengths, its JSON, and then a State or a file's
// content, which is too large to be worth quoting. One goroutine reads it.
type pipe struct {
	r *bufio.Reader

	mu       sync.Mutex
	w        *bufio.Writer
	flushing *time.Timer
}

func newPipe(r io.Reader, w io.Writer) *pipe {
	return &pipe{r: bufio.NewReader(r), w: bufio.NewWriter(w)}
}

var errTooLarge = fmt.Errorf("a message between the server and its worker is larger than %d MiB", maxFrame>>20)

// bulk returns the place of the bytes that follow the frame's JSON.
func (f *frame) bulk() *[]byte {
	switch {
	case f.Job != nil:
		return &f.Job.State
	case f.Outcome != nil:
		return &f.Outcome.State
	}
	return &f.content
}

// send writes a frame now.
func (p *pipe) send(f *frame) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.write(f); err != nil {
		return err
	}
	return p.flush()
}

// post writes a frame with the next one that is sent, or after postDelay.
func (p *pipe) post(f *frame) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.flushing == nil {
		p.flushing = time.AfterFunc(postDelay, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			_ = p.flush() // the next write fails in the same way
		})
	}
	return p.write(f)
}

func (p *pipe) flush() error {
	if p.flushing != nil {
		p.flushing.Stop()
		p.flushing = nil
	}
	return p.w.Flush()
}

func (p *pipe) write(f *frame) error {
	place := f.bulk()
	bulk := *place
	*place = nil
	body, err := json.Marshal(f)
	*place = bulk
	if err != nil {
		return err
	} else if len(body)+len(bulk) > maxFrame {
		return errTooLarge
	}
	sizes := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(body))), uint32(len(bulk)))
	for _, part := range [][]byte{sizes, body, bulk} {
		if _, err := p.w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

func (p *pipe) receive() (*frame, error) {
	var sizes [2]uint32
	if err := binary.Read(p.r, binary.BigEndian, sizes[:]); err != nil {
		return nil, err
	} else if uint64(sizes[0])+uint64(sizes[1]) > maxFrame {
		return nil, errTooLarge
	}
	whole := make([]byte, sizes[0]+sizes[1])
	if _, err := io.ReadFull(p.r, whole); err != nil {
		return nil, err
	}
	f := new(frame)
	if err := data.Decode(whole[:sizes[0]], f); err != nil {
		return nil, err
	}
	if sizes[1] > 0 {
		*f.bulk() = whole[sizes[0]:]
	}
	return f, nil
}
