package world

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
)

// Window is one-sided access between a communicator's ranks: plain loads and stores within a node, and the transport's calls beyond.
type Window struct {
	comm *Comm
	far  transport.Window // nil if all ranks are near
	// Blocks that peers write last as long as the window, and serve nothing else, so that a rank in the wrong call does no harm.
	idle []*Exposed
	all  []*Exposed // kept alive, since peers hold bare addresses
}

// Exposed is a block that all of a window's ranks can reach.
type Exposed struct {
	Bytes   []byte
	far     transport.Address
	written bool
}

// Window returns c's window, which lasts as long as a [Lease] does. It is collective if there is none.
func (c *Comm) Window(verb Verb) (*Window, error) {
	if c.window != nil || c.windowErr != nil {
		return c.window, c.windowErr
	}
	w := &Window{comm: c}
	for rank := 0; rank < c.size && w.far == nil && c.windowErr == nil; rank++ {
		if w.near(rank) {
			continue
		}
		g, err := c.Group(verb)
		if err != nil {
			return nil, err
		}
		c.windowErr = c.together(verb, func() (err error) {
			w.far, err = g.Window()
			return err
		})
	}
	if c.windowErr == nil {
		c.window = w
		c.hold()
	}
	return c.window, c.windowErr
}

func (w *Window) near(rank int) bool { return w.comm.local.transport.Near(w.comm.WorldRank(rank)) }

// Expose returns a block of at least n bytes, for peers to read or else to write. Its contents are unspecified.
func (w *Window) Expose(n int, written bool) (*Exposed, error) {
	if n = max(n, mem.Line); written {
		n = 1 << bits.Len(uint(n-1))
	}
	if i := slices.IndexFunc(w.idle, func(e *Exposed) bool { return len(e.Bytes) == n }); written && i >= 0 {
		e := w.idle[i]
		w.idle = slices.Delete(w.idle, i, i+1)
		return e, nil
	}
	t := w.comm.Memory()
	block, err := t.Alloc(n)
	if err != nil {
		return nil, err
	}
	e := &Exposed{Bytes: block, written: written}
	if w.far != nil {
		if e.far, err = w.far.Attach(block); err != nil {
			t.Free(block)
			return nil, err
		}
	}
	w.all = append(w.all, e)
	return e, nil
}

// Withdraw takes back a block, if there is one.
func (w *Window) Withdraw(e *Exposed) {
	if e == nil {
		return
	}
	if e.written || w.comm.local.failure != nil {
		w.idle = append(w.idle, e)
		return
	}
	w.drop(e)
	w.all = slices.DeleteFunc(w.all, func(other *Exposed) bool { return other == e })
}

func (w *Window) drop(e *Exposed) {
	if w.far != nil {
		w.far.Detach(e.Bytes)
	}
	w.comm.Memory().Free(e.Bytes)
}

// free gives back every block, once no rank has a plan that could reach one.
func (w *Window) free() {
	for _, e := range w.all {
		w.drop(e)
	}
}

// Locate returns the address by which a rank reaches a part of a block. Addresses count bytes.
func (w *Window) Locate(rank int, e *Exposed, part []byte) transport.Address {
	if w.near(rank) {
		return w.comm.local.transport.Locate(part)
	}
	return e.far + transport.Address(mem.Address(part)-mem.Address(e.Bytes))
}

// visit calls f with n bytes of a near rank's memory, and reports whether it could: after a failure it cannot.
func (w *Window) visit(rank int, at transport.Address, n int, f func([]byte)) bool {
	t := w.comm.local.transport
	if !t.Enter() {
		return false
	}
	defer t.Leave()
	theirs := t.Reach(w.comm.WorldRank(rank), at, n)
	if theirs != nil {
		f(theirs)
	}
	return theirs != nil
}

// Get starts to read a rank's memory.
func (w *Window) Get(into []byte, rank int, at transport.Address) transport.Transfer {
	if !w.near(rank) {
		return w.far.Get(into, rank, at)
	}
	return transport.Instant(w.visit(rank, at, len(into), func(theirs []byte) { copy(into, theirs) }))
}

// Put is [transport.Window.Put] for any rank.
func (w *Window) Put(rank int, at transport.Address, data []byte) {
	if w.near(rank) {
		w.visit(rank, at, len(data), func(theirs []byte) { copy(theirs, data) })
	} else {
		w.far.Put(rank, at, data)
	}
}

// Signal is [transport.Window.Signal] for any rank. For a near one it never waits.
func (w *Window) Signal(rank int, at transport.Address, value uint64) {
	if !w.near(rank) {
		w.far.Signal(rank, at, value)
	} else if w.visit(rank, at, 8, func(word []byte) { mem.Slice[atomic.Uint64](word)[0].Store(value) }) {
		w.comm.local.transport.Nudge(w.comm.WorldRank(rank))
	}
}

// Signalled reports whether a word of this rank's holds a value. If so, what was put before it can be read.
func (w *Window) Signalled(word []byte, value uint64) bool {
	if mem.Slice[atomic.Uint64](word)[0].Load() != value {
		return false
	}
	if w.far != nil {
		w.far.Sync()
	}
	return true
}
