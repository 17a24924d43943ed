package world

import (
	"cmp"
	"slices"
)

// Ranks must order their blocking calls alike across communicators. If they do not, a call that happens
// not to wait gets away with it, until a size, a method or flow control makes it wait. So each such call
// carries its place among the calls that all its ranks must have made: on the same ranks, or on those
// that they were split from.

// A clock counts the blocking calls on all communicators of one set of ranks.
type clock struct {
	count uint8
	verb  Verb   // of the latest
	when  uint64 // its number among all this rank's calls
}

// A place is the verb of the call before, and above it a count. It fills the spare bits of a signature's first word.
type place uint16

const placeShift = 16

func placeOf(signature [3]uint64) place { return place(signature[0] >> placeShift) }

func (p place) after() Verb { return Verb(p) }

// clocksFor returns the clocks of a communicator split from c, its own first.
func (c *Comm) clocksFor(members []int) []*clock {
	if len(members) == c.size {
		return c.clocks
	}
	var set uint64
	for _, rank := range members {
		set += hash(0, uint64(rank))
	}
	r := c.local
	r.clocks[set] = cmp.Or(r.clocks[set], new(clock))
	return slices.Concat([]*clock{r.clocks[set]}, c.clocks)
}

// tick counts a blocking call, and returns its place.
func (c *Comm) tick(verb Verb) place {
	own := c.clocks[0]
	latest, count := own, uint8(0)
	for _, k := range c.clocks {
		if count += k.count; k.when > latest.when {
			latest = k
		}
	}
	p := place(count)<<8 | place(latest.verb)
	*own = clock{own.count + 1, verb, uint64(c.local.history.count) + 1}
	return p
}
