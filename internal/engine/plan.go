package engine

import (
	"cmp"
	"errors"
	"slices"

	"github.com/riffle-go/riffle/internal/kernel/index"
	"github.com/riffle-go/riffle/internal/kernel/transpose"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/world"
	"github.com/riffle-go/riffle/schedule"
)

// Link is the selection of an array that concerns one peer, which may be this rank itself.
type Link struct {
	Peer      int
	Selection Selection
}

// Side is one of a plan's two arrays.
type Side struct {
	Len   int    // items
	Links []Link // ascending by peer; the peer's other side has a link of the same length back to this rank
	// Via, if set, is a permutation: the links select from a stage in which item i lies at its i-th position, and they cover it.
	// The stage is shared memory, and costs a pass of its own.
	Via *index.List
}

// Plan is a fixed movement of items from a source array to a destination array. It holds no caller's buffer.
type Plan struct {
	comm       *world.Comm
	settings   Settings
	kernel     kernel
	id         uint32
	lens       [2]int // source, destination
	vias       [2]*index.List
	neighbours []neighbour
	order      []int          // of the neighbours, as the method visits them
	account    *stats.Account // nil unless it is measured
	*resources

	idle         mem.Pool[operation]
	inFlight     int
	twin, closed bool
	within       bool // its trials are exchanges within one array
}

type neighbour struct {
	rank        int
	index, turn int // its place in the plan's neighbours, and in their order
	self, near  bool
	selections  [2]Selection // source, destination; either may be nil
}

// NewPlan returns a plan, named after the latest call on c, in which the ranks must have agreed on it.
// It is collective, though with the default settings it sends nothing. The caller closes the plan.
func NewPlan(c *world.Comm, verb world.Verb, s Settings, src, dst Side) (*Plan, error) {
	p := &Plan{comm: c, resources: new(resources)}
	return p, p.Reset(verb, s, src, dst)
}

// Reset makes p another plan, as [NewPlan] would, in the same memory. Nothing may be in flight, and no twin open.
// After an error the plan is closed.
func (p *Plan) Reset(verb world.Verb, s Settings, src, dst Side) error {
	span := stats.Begin(p.comm, verb, s.label, stats.SetUp)
	defer span.End()
	p.release()
	p.account, p.stats = span.Account(), Stats{}
	p.settings, p.kernel, p.id = s, 0, uint32(p.comm.Calls())
	p.link(src, dst)
	if err := p.prepare(verb); err != nil {
		return cmp.Or(p.Close(verb), err)
	}
	p.fitBoxes()
	return nil
}

// Twin returns an empty plan with p's name and resources, for selections that change from call to call. Close it before p.
func (p *Plan) Twin() *Plan {
	return &Plan{comm: p.comm, settings: p.settings, kernel: p.kernel, id: p.id, account: p.account, resources: p.resources, twin: true}
}

// Reselect gives p other selections with the same neighbours, which each peer's must match. Nothing may be in flight.
func (p *Plan) Reselect(src, dst Side) {
	p.link(src, dst)
	p.fitBoxes()
}

func (p *Plan) fitBoxes() {
	for i := range p.neighbours {
		n := &p.neighbours[i]
		for _, s := range n.selections {
			tile := min(p.segment, chunkSize)
			if p.streams(n, s) {
				tile = p.comm.NoteLimit(n.rank)
			}
			if box, ok := s.(tiled); ok {
				box.fit(tile, transpose.Tiles(p.kernel&^otherStores))
			}
		}
	}
}

func (p *Plan) link(src, dst Side) {
	me, size := p.comm.Rank(), p.comm.Size()
	p.lens, p.vias = [2]int{src.Len, dst.Len}, [2]*index.List{src.Via, dst.Via}
	p.neighbours, p.order = p.neighbours[:0], p.order[:0]
	for sides := [2][]Link{src.Links, dst.Links}; len(sides[0])+len(sides[1]) > 0; {
		n := neighbour{rank: size, index: len(p.neighbours)}
		for _, links := range sides {
			if len(links) > 0 {
				n.rank = min(n.rank, links[0].Peer)
			}
		}
		for i, links := range sides {
			if len(links) > 0 && links[0].Peer == n.rank {
				n.selections[i], sides[i] = links[0].Selection, links[1:]
			}
		}
		n.self, n.near = n.rank == me, p.comm.Memory().Near(p.comm.WorldRank(n.rank))
		p.neighbours, p.order = append(p.neighbours, n), append(p.order, n.index)
	}
	p.sort(recipes[p.settings.Method].scheduled)
}

// FollowSchedule makes p turn to its neighbours in schedule order, whatever its method, until it is given other selections.
func (p *Plan) FollowSchedule() { p.sort(true) }

// sort puts the neighbours in order. Ranks start with different peers, so that no one of them is everybody's first.
func (p *Plan) sort(scheduled bool) {
	me, size := p.comm.Rank(), p.comm.Size()
	when := func(i int) int {
		if scheduled {
			return schedule.Round(size, me, p.neighbours[i].rank)
		}
		return (p.neighbours[i].rank - me + size) % size
	}
	slices.SortFunc(p.order, func(i, j int) int { return when(i) - when(j) })
	for turn, i := range p.order {
		p.neighbours[i].turn = turn
	}
}

func (p *Plan) find(rank int) (int, bool) {
	if rank < len(p.neighbours) && p.neighbours[rank].rank == rank {
		return rank, true // as in every dense exchange
	}
	return slices.BinarySearchFunc(p.neighbours, rank, func(n neighbour, rank int) int { return cmp.Compare(n.rank, rank) })
}

// Closed returns an error if the plan is closed.
func (p *Plan) Closed() error {
	if p.closed {
		return errors.New("the plan is closed")
	}
	return nil
}

// Idle returns an error unless the plan is open and has no operation in flight.
func (p *Plan) Idle() error {
	if p.inFlight > 0 {
		return errors.New("the plan has an operation in flight: wait for it first")
	}
	return p.Closed()
}

// Close drops the plan's memory. It is local, and harmless on a closed plan. With an operation in flight it fails the world.
func (p *Plan) Close(verb world.Verb) error {
	if err := p.Idle(); err != nil && !p.closed {
		return p.comm.Fail(verb, err)
	}
	// After a failure the transport may still be using the plan's buffers.
	if p.comm.Err() == nil {
		p.release()
	}
	*p = Plan{comm: p.comm, settings: p.settings, account: p.account, resources: &resources{stats: p.stats}, closed: true}
	p.comm.Scratch().Trim()
	return nil
}
