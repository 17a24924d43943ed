//go:build linux && (amd64 || arm64) && !nompi

package mpi

import (
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
)

// group is an MPI communicator.
type group struct {
	*job
	comm, window uintptr
}

func (j *job) Group(_ uint64, members []int) (transport.Group, error) {
	l, g := j.lib, &group{job: j}
	ranks := make([]int32, len(members))
	for i, rank := range members {
		ranks[i] = int32(rank)
	}
	var pin runtime.Pinner
	defer pin.Unpin()
	pin.Pin(&ranks[0])
	err := l.try(func() {
		all := l.handle(l.commGroup, l.commWorld)
		some := l.handle(l.groupIncl, all, uintptr(len(ranks)), pointer(&ranks[0]))
		g.comm = l.handle(l.commCreateGroup, l.commWorld, some, 0)
		l.call(l.setErrhandler, g.comm, l.errorsReturn)
		l.free(l.groupFree, some)
		l.free(l.groupFree, all)
	})
	if err != nil {
		return nil, fmt.Errorf("MPI gave no communicator, and may have run out of them: %w", unsupported{err})
	}
	return g, nil
}

// unsupported is a refusal by MPI of what only some methods need.
type unsupported struct{ error }

func (unsupported) Unwrap() error { return errors.ErrUnsupported }

func (g *group) Free() {
	if i := slices.Index(g.windows, g.window); i >= 0 {
		g.closeWindow(g.window)
		g.windows = slices.Delete(g.windows, i, i+1)
	}
	g.lib.free(g.lib.commFree, g.comm)
}

func (g *group) AllToAll(send, receive transport.Blocks, plain bool) transport.Persistent {
	l := g.lib
	p := g.newPersistent(send.Bytes, mem.Bytes(send.Counts), mem.Bytes(send.Starts), receive.Bytes, mem.Bytes(receive.Counts), mem.Bytes(receive.Starts))
	p.args = p.args[:0]
	for _, b := range [...]transport.Blocks{send, receive} {
		if plain {
			p.args = append(p.args, mem.Address(b.Bytes), uintptr(b.Counts[0]), l.byteType)
		} else {
			p.args = append(p.args, mem.Address(b.Bytes), pointer(&b.Counts[0]), pointer(&b.Starts[0]), l.byteType)
		}
	}
	p.args = append(p.args, g.comm)
	setUp := l.alltoallvInit
	if p.again = l.ialltoallv; plain {
		p.again, setUp = l.ialltoall, l.alltoallInit
	}
	if setUp.address != 0 {
		p.args = append(p.args, l.infoNull)
		p.request = l.handle(setUp, p.args...)
		p.args = p.args[:len(p.args)-1]
	}
	return p
}

// window is a dynamic MPI window, with every member locked for good.
type window struct {
	*job
	handle uintptr
}

func (g *group) Window() (transport.Window, error) {
	l, w := g.lib, &window{job: g.job}
	err := l.try(func() {
		if w.handle = l.handle(l.winCreateDynamic, l.infoNull, g.comm); w.handle != 0 {
			l.call(l.winSetErrhandler, w.handle, l.errorsReturn)
			l.call(l.winLockAll, uintptr(l.modeNoCheck), w.handle)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("this MPI has no one-sided calls between these ranks (%w); Open MPI 4 over TCP needs --mca osc sm,pt2pt", unsupported{err})
	}
	g.window, g.windows, g.loose = w.handle, append(g.windows, w.handle), true
	return w, nil
}

func (w *window) Attach(block []byte) (transport.Address, error) {
	return transport.Address(mem.Address(block)), w.lib.try(func() { w.lib.call(w.lib.winAttach, w.handle, mem.Address(block), uintptr(len(block))) })
}

func (w *window) Detach(block []byte) { w.lib.call(w.lib.winDetach, w.handle, mem.Address(block)) }
func (w *window) Sync()               { w.lib.call(w.lib.winSync, w.handle) }

func (w *window) Get(into []byte, member int, at transport.Address) transport.Transfer {
	l, t, n := w.lib, w.newTransfer(false, into), uintptr(len(into))
	t.add(l.handle(l.rget, mem.Address(into), n, l.byteType, uintptr(member), uintptr(at), n, l.byteType, w.handle))
	return t
}

func (w *window) Put(member int, at transport.Address, data []byte) {
	w.put(member, at, mem.Address(data), uintptr(len(data)))
}

func (w *window) put(member int, at transport.Address, from, n uintptr) {
	l := w.lib
	l.call(l.put, from, n, l.byteType, uintptr(member), uintptr(at), n, l.byteType, w.handle)
}

func (w *window) Signal(member int, at transport.Address, value uint64) {
	l := w.lib
	l.call(l.winFlush, uintptr(member), w.handle)
	l.out.word = value
	w.put(member, at, pointer(&l.out.word), 8)
	l.call(l.winFlush, uintptr(member), w.handle)
}

// closeWindows is collective. All ranks made theirs in one order.
func (j *job) closeWindows() {
	for _, handle := range j.windows {
		j.closeWindow(handle)
	}
}

func (j *job) closeWindow(handle uintptr) {
	j.lib.call(j.lib.winUnlockAll, handle)
	j.lib.free(j.lib.winFree, handle)
}
