package world

import (
	"slices"

	"github.com/riffle-go/riffle/internal/mem"
)

// A Comm has no Close, and closing a plan is local, but a group or a window can only be freed by all its ranks together.
// So that is done where the ranks meet to make more: for each Comm on which all of them have closed their plans.

// Lease keeps a communicator's group and window. Its zero value keeps nothing.
type Lease struct{ comm *Comm }

// Lease returns a lease on c's group and window.
func (c *Comm) Lease() Lease {
	c.leases++
	return Lease{c}
}

// End gives the lease up, and is harmless the second time.
func (l *Lease) End() {
	if l.comm != nil {
		l.comm.leases--
		l.comm = nil
	}
}

// hold notes that c has a group or a window.
func (c *Comm) hold() {
	if r := c.local; !slices.Contains(r.holders, c) {
		r.holders = append(r.holders, c)
	}
}

// unleased returns the ids of the communicators, other than c, whose group and window this rank could do without.
func (c *Comm) unleased() (ids []uint64) {
	for _, holder := range c.local.holders {
		if holder != c && holder.leases == 0 {
			ids = append(ids, holder.id)
		}
	}
	return ids
}

// reclaim frees the groups and windows that no rank needs, of the communicators that lie within c. It is collective.
func (c *Comm) reclaim(verb Verb) error {
	all, err := c.Concatenate(Signature{Verb: verb}, mem.Bytes(c.unleased()))
	if err != nil {
		return err
	}
	// Freeing may wait for the other members, so all go in one order.
	r, ids := c.local, mem.Slice[uint64](all)
	slices.Sort(ids)
	for len(ids) > 0 {
		votes := 1
		for votes < len(ids) && ids[votes] == ids[0] {
			votes++
		}
		if i := slices.IndexFunc(r.holders, func(h *Comm) bool { return h.id == ids[0] && h.size == votes }); i >= 0 {
			r.holders[i].strip()
			r.holders = slices.Delete(r.holders, i, i+1)
		}
		ids = ids[votes:]
	}
	return c.Err()
}

// strip frees c's window and group. The next plan that needs them makes new ones.
func (c *Comm) strip() {
	if c.window != nil {
		c.window.free()
	}
	if c.group != nil {
		c.group.Free()
	}
	c.window, c.group = nil, nil
}
