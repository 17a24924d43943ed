package world

import "github.com/riffle-go/riffle/internal/transport"

// Group is a communicator's group in the transport. Most never need one.
type Group struct {
	transport.Group
	// Turns orders the operations that use AllToAll.
	Turns Queue
	// SetUps counts the calls of AllToAll, which are the same on all ranks.
	SetUps int
}

// Queue gives turns in the order in which they were asked for.
type Queue struct{ issued, serving uint64 }

// Join returns a place in the queue.
func (q *Queue) Join() uint64 {
	q.issued++
	return q.issued - 1
}

// Serves reports whether it is a place's turn.
func (q *Queue) Serves(place uint64) bool { return q.serving == place }

// Leave ends the present turn.
func (q *Queue) Leave() { q.serving++ }

// Group returns c's group, which lasts as long as a [Lease] does. It is collective if there is none.
func (c *Comm) Group(verb Verb) (*Group, error) {
	if c.group != nil {
		return c.group, nil
	}
	members := make([]int, c.size)
	for rank := range members {
		members[rank] = c.WorldRank(rank)
	}
	if err := c.reclaim(verb); err != nil {
		return nil, err
	}
	g := new(Group)
	if err := c.together(verb, func() (err error) {
		g.Group, err = c.local.transport.Group(hash(c.id, *c.calls), members)
		return err
	}); err != nil {
		return nil, err
	}
	c.group = g
	c.hold()
	return g, nil
}

// together runs a call that blocks in the transport, once all ranks are known to be coming, and agrees on its outcome.
func (c *Comm) together(verb Verb, f func() error) error {
	if err := c.Agree(verb, "", nil); err != nil {
		return err
	}
	return c.Agree(verb, "", f())
}
