package inproc

import (
	"sync/atomic"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
)

// meeting is what a group's members share.
type meeting struct {
	members []int
	offers  []*transport.Blocks
	// Each all-to-all has two steps, offering and copying. steps counts them over all members and all time.
	steps atomic.Int64
}

// group is one member's view of a meeting.
type group struct {
	*meeting
	id        uint64
	end       *endpoint
	place     int
	taken     int64 // this member's steps
	exchanges mem.Pool[allToAll]
}

func (e *endpoint) Group(id uint64, members []int) (transport.Group, error) {
	shared, _ := e.world.meetings.LoadOrStore(id, &meeting{members: members, offers: make([]*transport.Blocks, len(members))})
	g := &group{meeting: shared.(*meeting), id: id, end: e}
	for g.members[g.place] != e.rank {
		g.place++
	}
	return g, nil
}

func (g *group) Free() { g.end.world.meetings.Delete(g.id) }

func (g *group) step() {
	g.taken++
	if g.steps.Add(1)%int64(len(g.members)) == 0 {
		for _, rank := range g.members {
			g.end.Nudge(rank)
		}
	}
}

func (g *group) allStepped() bool { return g.steps.Load() >= g.taken*int64(len(g.members)) }

type allToAll struct {
	*group
	send, receive transport.Blocks
	copied        bool
}

func (g *group) AllToAll(send, receive transport.Blocks, _ bool) transport.Persistent {
	a := g.exchanges.Get()
	*a = allToAll{group: g, send: send, receive: receive}
	return a
}

func (a *allToAll) Start() transport.Transfer {
	a.offers[a.place], a.copied = &a.send, false
	a.step()
	return a
}

func (a *allToAll) Done() bool {
	if !a.copied && a.allStepped() {
		a.copied = bool(a.end.visit(func() {
			for from, theirs := range a.offers {
				copy(a.receive.Bytes[a.receive.Starts[from]:][:a.receive.Counts[from]], theirs.Bytes[theirs.Starts[a.place]:])
			}
			a.step()
		}))
	}
	return a.copied && a.allStepped()
}

func (a *allToAll) Close() {
	a.send, a.receive = transport.Blocks{}, transport.Blocks{}
	a.exchanges.Put(a)
}

// window uses bare addresses. Whoever attaches a block keeps it alive.
type window struct{ *group }

func (g *group) Window() (transport.Window, error) { return window{g}, nil }

func (window) Attach(block []byte) (transport.Address, error) {
	return transport.Address(mem.Address(block)), nil
}

func (window) Detach([]byte) {}
func (window) Sync()         {}

func (w window) Get(into []byte, member int, at transport.Address) transport.Transfer {
	return w.end.visit(func() { copy(into, w.end.Reach(member, at, len(into))) })
}

func (w window) Put(member int, at transport.Address, data []byte) {
	w.end.visit(func() { copy(w.end.Reach(member, at, len(data)), data) })
}

func (w window) Signal(member int, at transport.Address, value uint64) {
	w.end.visit(func() { mem.Slice[atomic.Uint64](w.end.Reach(member, at, 8))[0].Store(value) })
	w.end.Nudge(w.members[member])
}
