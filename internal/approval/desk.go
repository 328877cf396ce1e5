package approval

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// writePatience drops a terminal that has stopped reading, so that it holds up no other.
const writePatience = 5 * time.Second

// A Desk holds one gateway's open questions. The zero value is ready, and begins to
// listen at its first question. It is safe for concurrent use.
type Desk struct {
	mu        sync.Mutex
	listener  net.Listener
	terminals map[net.Conn]bool
	lastID    int
	open      map[int]*posted
}

type posted struct {
	Question
	answer chan Answer
}

// Open begins to listen, if the desk does not already.
func (d *Desk) Open() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.listener != nil {
		return nil
	}
	if err := makeFolder(); err != nil {
		return err
	}
	listener, err := net.Listen("unix", filepath.Join(Folder(), fmt.Sprintf("%d-%.6s.sock", os.Getpid(), rand.Text())))
	if err != nil {
		return err
	}
	d.listener, d.terminals, d.open = listener, map[net.Conn]bool{}, map[int]*posted{}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go d.serve(conn.(*net.UnixConn))
		}
	}()
	return nil
}

// Close removes the socket, and disconnects the terminals.
func (d *Desk) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.listener == nil {
		return nil
	}
	err := d.listener.Close()
	for conn := range d.terminals {
		_ = conn.Close() // it may have gone
	}
	return err
}

// Attended reports whether a terminal is connected, giving one that is running the time to find the desk.
func (d *Desk) Attended(ctx context.Context) bool {
	for deadline := time.Now().Add(3 * scanInterval); ; time.Sleep(scanInterval / 10) {
		d.mu.Lock()
		attended := len(d.terminals) > 0
		d.mu.Unlock()
		if attended || ctx.Err() != nil || time.Now().After(deadline) {
			return attended
		}
	}
}

// Ask shows a question on every terminal, now or when one connects, until it is
// answered or ctx ends.
func (d *Desk) Ask(ctx context.Context, q Question) (Answer, error) {
	if err := d.Open(); err != nil {
		return Answer{}, err
	}
	p := &posted{q, make(chan Answer, 1)}
	d.mu.Lock()
	d.lastID++
	id := d.lastID
	d.open[id] = p
	d.broadcast(message{ID: id, Question: &q})
	d.mu.Unlock()
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.open, id)
		d.broadcast(message{ID: id})
	}()
	select {
	case answer := <-p.answer:
		return answer, nil
	case <-ctx.Done():
		return Answer{}, context.Cause(ctx)
	}
}

// broadcast sends a message to every terminal. The caller holds mu.
func (d *Desk) broadcast(m message) {
	for conn := range d.terminals {
		send(conn, m)
	}
}

// send closes a connection that fails, which its reader then notices.
func send(conn net.Conn, m message) {
	if errors.Join(conn.SetWriteDeadline(time.Now().Add(writePatience)), json.NewEncoder(conn).Encode(m)) != nil {
		_ = conn.Close()
	}
}

func (d *Desk) serve(conn *net.UnixConn) {
	defer conn.Close()
	if err := vet(conn); err != nil {
		send(conn, message{Refusal: err.Error()})
		return
	}
	d.mu.Lock()
	d.terminals[conn] = true
	for _, id := range slices.Sorted(maps.Keys(d.open)) {
		send(conn, message{ID: id, Question: &d.open[id].Question})
	}
	d.mu.Unlock()
	for decoder := json.NewDecoder(conn); ; {
		var m message
		err := decoder.Decode(&m)
		d.mu.Lock()
		if err != nil {
			delete(d.terminals, conn)
			d.mu.Unlock()
			return
		}
		if p := d.open[m.ID]; p != nil && m.Answer != nil && !p.Elsewhere {
			delete(d.open, m.ID)
			p.answer <- *m.Answer
		}
		d.mu.Unlock()
	}
}
