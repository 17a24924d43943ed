package trace

import (
	"cmp"
	"os"
	"sync"
	"time"
)

const (
	flushBytes = 64 << 10
	flushAfter = time.Second // so that a job that is killed loses little
)

// part is the file that one process's ranks append to. It only ever gets whole records.
type part struct {
	mu      sync.Mutex
	file    *os.File
	pending []byte
	timer   *time.Timer
	closed  bool
	err     error // the first

	resident   int64
	residentAt time.Duration
}

func createPart(name, header string) (*part, error) {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	p := &part{file: f, pending: []byte(header)}
	p.flush()
	p.timer = time.AfterFunc(flushAfter, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.flush()
	})
	return p, p.err
}

func (p *part) add(record []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return
	}
	if len(p.pending) == 0 {
		p.timer.Reset(flushAfter)
	}
	if p.pending = append(p.pending, record...); len(p.pending) >= flushBytes {
		p.flush()
	}
}

func (p *part) flush() {
	if len(p.pending) > 0 && p.err == nil {
		_, p.err = p.file.Write(p.pending)
	}
	p.pending = p.pending[:0]
}

func (p *part) close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.timer.Stop()
		p.flush()
		p.closed, p.err = true, cmp.Or(p.err, p.file.Close())
	}
	return p.err
}

// rank is what a sink knows about its rank.
type rank struct {
	*part
	id, ranks int
	offset    time.Duration // from the meter's times to the trace's
}

// microseconds returns a duration as both formats give it.
func microseconds(d time.Duration) float64 { return float64(d) / 1e3 }
