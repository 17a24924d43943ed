package world

import (
	"cmp"
	"context"
	"slices"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
)

// Comm is one rank's handle on a group of ranks. It costs the transport nothing.
type Comm struct {
	local      *rank
	id         uint64
	members    []int // world ranks; nil for the world itself
	rank, size int
	calls      *uint64
	clocks     []*clock
	leases     int
	group      *Group
	window     *Window
	windowErr  error
}

func (r *rank) newComm(id uint64, members []int, rank int) *Comm {
	c := &Comm{local: r, id: id, members: members, rank: rank, size: cmp.Or(len(members), r.transport.Size()), calls: new(uint64)}
	r.calls[id], c.clocks = c.calls, []*clock{{}}
	return c
}

// Rank returns this rank's number in c.
func (c *Comm) Rank() int { return c.rank }

// Size returns how many ranks c has.
func (c *Comm) Size() int { return c.size }

// Context ends when the world fails.
func (c *Comm) Context() context.Context { return c.local.ctx }

// Level returns the instruction set that kernels may use.
func (c *Comm) Level() isa.Level { return c.local.level }

// TransportName says what carries the ranks' data.
func (c *Comm) TransportName() string { return c.local.transport.Name() }

// CacheSharers estimates how many ranks use this one's last-level cache.
func (c *Comm) CacheSharers() int {
	const coresPerCache = 8
	if t := c.local.transport; t.Crowded() {
		return min(t.Size(), coresPerCache*coresPerCache)
	}
	return min(c.local.transport.Size(), coresPerCache)
}

// Calls returns the number of the latest call on c, which is the same on all its ranks.
func (c *Comm) Calls() uint64 { return *c.calls }

// WorldRank turns a rank of c into a rank of the world.
func (c *Comm) WorldRank(rank int) int {
	if c.members == nil {
		return rank
	}
	return c.members[rank]
}

// Memory returns the shared memory of this rank's node. It counts in world ranks.
func (c *Comm) Memory() transport.Memory { return &c.local.memory }

// Scratch returns this rank's pool of scratch memory.
func (c *Comm) Scratch() *Scratch { return &c.local.scratch }

// SetHurried says whether this rank is within a call that must not wait for any peer.
func (c *Comm) SetHurried(hurried bool) { c.local.hurried = hurried }

// Hurried returns what SetHurried said.
func (c *Comm) Hurried() bool { return c.local.hurried }

// Err returns the world's failure, if it has failed.
func (c *Comm) Err() error { return c.local.check() }

// Blame returns err as this rank's error in a call.
func (c *Comm) Blame(verb Verb, err error) error {
	return &Error{Call: c.local.outer.name(verb).String(), Rank: c.local.id, Err: err}
}

// Fail ends the world with err as this rank's error in a call, and returns the world's failure.
func (c *Comm) Fail(verb Verb, err error) error {
	_ = c.local.fail(c.Blame(verb, err))
	return c.local.failureIn(verb)
}

// Split returns the group of ranks that pass the same color, ordered by key and then by rank,
// or nil for a negative color. It is collective.
func (c *Comm) Split(color, key int) (*Comm, error) {
	type choice struct{ color, key, rank, unleased int }
	all := make([]choice, c.size)
	err := c.AllGather(Signature{Verb: Split}, mem.Bytes(all), mem.Bytes([]choice{{color, key, c.rank, len(c.unleased())}}))
	if err == nil && slices.ContainsFunc(all, func(m choice) bool { return m.unleased > 0 }) {
		err = c.reclaim(Split)
	}
	if err != nil || color < 0 {
		return nil, err
	}
	group := slices.DeleteFunc(all, func(m choice) bool { return m.color != color })
	slices.SortStableFunc(group, func(a, b choice) int { return cmp.Compare(a.key, b.key) })
	members := make([]int, len(group))
	for i, m := range group {
		members[i] = c.WorldRank(m.rank)
	}
	sub := c.local.newComm(hash(c.id, *c.calls, uint64(color)), members, slices.Index(members, c.local.id))
	sub.clocks = c.clocksFor(members)
	return sub, nil
}
