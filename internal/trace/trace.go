// Package trace writes a record of every measured call of a world's ranks, for Perfetto or as CSV.
//
// Each process appends to a part beside the target, so memory stays bounded and no rank waits for another.
// At the end rank 0's process joins the parts. A part is a trace in itself, for a job that never gets that far.
package trace

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/outfile"
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/world"
)

// Trace is one process's share of a world's trace. Close, Finish and Salvage do nothing to a nil one.
type Trace struct {
	path   string
	format format

	mu     sync.Mutex
	part   *part    // nil until a rank has joined
	joined int      // ranks of this process
	parts  []string // of all processes; only where rank 0 is
	whole  bool     // this process has all the ranks
}

// format is a kind of trace file.
type format struct {
	header, trailer string // a part has no trailer
	sink            func(r *rank) stats.Sink
}

// worlds counts this process's traces by path.
var worlds struct {
	sync.Mutex
	count map[string]int
}

// New returns the trace of a world, in CSV if the path ends in .csv. The process's second world to ask for
// trace.json gets trace.2.json, and so on.
func New(path string) *Trace {
	worlds.Lock()
	defer worlds.Unlock()
	if worlds.count == nil {
		worlds.count = map[string]int{}
	}
	t, ext := &Trace{path: path, format: jsonFormat}, filepath.Ext(path)
	if strings.EqualFold(ext, ".csv") {
		t.format = csvFormat
	}
	if worlds.count[path]++; worlds.count[path] > 1 {
		t.path = fmt.Sprintf("%s.%d%s", strings.TrimSuffix(path, ext), worlds.count[path], ext)
	}
	// The program may change its directory before the end.
	if dir, err := os.Getwd(); err == nil && !filepath.IsAbs(t.path) {
		t.path = dir + string(filepath.Separator) + t.path
	}
	return t
}

// Join returns the sink for one rank's meter, or an error if the trace could not be written. It is collective over the world.
func (t *Trace) Join(c *world.Comm, verb world.Verb) (stats.Sink, error) {
	var stem string
	var err error
	if c.Rank() == 0 {
		stem, err = t.stem(), outfile.Check(t.path)
	}
	if err := c.Agree(verb, "a trace named "+filepath.Base(t.path), err); err != nil {
		return nil, err
	}
	shared, err := c.Concatenate(world.Signature{Verb: verb}, []byte(stem))
	if err != nil {
		return nil, err
	}
	name, err := t.open(string(shared), c)
	if err := c.Agree(verb, "", err); err != nil {
		t.discard()
		return nil, err
	}
	names, err := c.Concatenate(world.Signature{Verb: verb}, []byte(name))
	if err == nil && c.Rank() == 0 {
		err = t.adopt(strings.FieldsFunc(string(names), func(r rune) bool { return r == 0 }))
	}
	if err := c.Agree(verb, "", err); err != nil {
		t.discard()
		return nil, err
	}
	// From here on a failure may be that of a rank that has gone ahead, so the part stays.
	origin := []uint64{uint64(time.Now().UnixMicro())}
	if err := world.Reduce(c, verb, arith.Min, origin); err != nil {
		return nil, err
	}
	return t.format.sink(&rank{part: t.part, id: c.Rank(), ranks: c.Size(), offset: stats.Epoch.Sub(time.UnixMicro(int64(origin[0])))}), nil
}

// stem returns how the parts' paths begin. Those of a pipe or a device cannot lie beside it.
func (t *Trace) stem() string {
	stem := t.path
	if info, err := os.Stat(t.path); err == nil && !info.Mode().IsRegular() {
		stem = filepath.Join(os.TempDir(), "riffle-trace")
	}
	return stem + "." + rand.Text()[:8]
}

// open makes the process's part if c is its first rank to come, and then returns its path and a zero byte.
func (t *Trace) open(stem string, c *world.Comm) (name string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.joined++
	if t.whole = t.joined == c.Size(); t.joined > 1 {
		return "", nil
	}
	name = fmt.Sprintf("%s.%d.part", stem, c.Rank())
	t.part, err = createPart(name, t.format.header)
	return name + "\x00", err
}

func (t *Trace) adopt(parts []string) error {
	for _, name := range parts {
		if _, err := os.Stat(name); err != nil {
			return fmt.Errorf("all ranks must share the trace's directory: %w", err)
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.parts = parts
	return nil
}

func (t *Trace) discard() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.parts = nil; t.part != nil {
		_ = t.part.close()
		_ = os.Remove(t.part.file.Name())
	}
}

// Close completes this process's part. Later calls are not recorded.
func (t *Trace) Close() error {
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.part == nil {
		return nil
	}
	if err := t.part.close(); err != nil {
		return fmt.Errorf("cannot write the trace: %w", err)
	}
	return nil
}

// Finish closes this process's part and, where rank 0 is, replaces all parts by the trace. The others must be closed.
// After an error the parts stay.
func (t *Trace) Finish() error {
	if err := t.Close(); t == nil || err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	parts := t.parts
	if t.parts = nil; parts == nil {
		return nil
	}
	err := outfile.WriteAlone(t.path, func(w io.Writer) error { return t.format.join(w, parts) })
	for i := 0; err == nil && i < len(parts); i++ {
		err = os.Remove(parts[i])
	}
	return err
}

// Salvage saves what it can in a process that must end while ranks still run. Any goroutine may call it.
func (t *Trace) Salvage() {
	if t == nil {
		return
	}
	_ = t.Close()
	t.mu.Lock()
	whole := t.whole
	t.mu.Unlock()
	if whole {
		_ = t.Finish()
	}
}

func (f format) join(w io.Writer, parts []string) error {
	if _, err := io.WriteString(w, f.header); err != nil {
		return err
	}
	for _, name := range parts {
		in, err := os.Open(name)
		if err != nil {
			return fmt.Errorf("a part is lost: %w", err)
		}
		if _, err = in.Seek(int64(len(f.header)), io.SeekStart); err == nil {
			_, err = io.Copy(w, in)
		}
		if err := errors.Join(err, in.Close()); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, f.trailer)
	return err
}
