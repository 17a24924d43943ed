package world

import (
	"math/bits"

	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
)

// AllGather fills all with every rank's mine, in rank order. After the step at distance d, a rank has
// its own block and the 2d-1 that follow it, round the end of all.
func (c *Comm) AllGather(sig Signature, all, mine []byte) error {
	t, block := c.Open(sig), len(mine)
	copy(all[c.rank*block:], mine)
	if block == 0 {
		t.Barrier()
	}
	// next returns the segment at an offset from a rank's block.
	next := func(rank, offset, end int) []byte {
		rest := all[(rank*block+offset)%len(all):]
		return rest[:min(len(rest), end-offset, segment)]
	}
	for d := 1; d < c.size; d *= 2 {
		to, from, end := (c.rank-d+c.size)%c.size, (c.rank+d)%c.size, min(d, c.size-d)*block
		for sent, got := 0, 0; sent < end || got < end; {
			if sent < end {
				part := next(c.rank, sent, end)
				t.lend(to, part)
				sent += len(part)
			}
			if got < end {
				part := next(from, got, end)
				t.take(from, part)
				got += len(part)
			}
		}
	}
	return t.Close()
}

// AllReduce replaces values by their reduction over all ranks. The order of the arithmetic is the bracket's, whatever their length.
func (c *Comm) AllReduce(sig Signature, values []byte, r *arith.Reduction) error {
	t, b := c.Open(sig), c.bracket()
	forSegments(values, func(part []byte) {
		switch {
		case b.sitsOut:
			t.lend(b.partner, part)
			t.take(b.partner, part)
		case b.partner != Nobody:
			t.absorb(b.partner, part, r)
			t.play(&b, 1, part, r)
			t.lend(b.partner, part)
		default:
			t.play(&b, 1, part, r)
		}
	})
	return t.Close()
}

// play reduces part over the players, from the round for bit on. Opponents share out a part that
// is too long for a note, and trade their halves once those are complete.
func (t *Talk) play(b *bracket, bit int, part []byte, r *arith.Reduction) {
	if bit == b.players {
		return
	}
	peer, own, other := b.opponent(bit), part, part
	halved := len(part) > transport.MaxBody
	if halved {
		cut := mem.RoundUp(len(part)/2, mem.Line)
		own, other = t.inRankOrder(part[:cut], peer, part[cut:])
	}
	t.lend(peer, other)
	t.absorb(peer, own, r)
	t.play(b, 2*bit, own, r)
	if halved {
		t.lend(peer, own)
		t.take(peer, other)
	}
}

func (t *Talk) absorb(peer int, own []byte, r *arith.Reduction) {
	t.visit(peer, len(own), func(theirs []byte) {
		a, b := t.inRankOrder(own, peer, theirs)
		r.Apply(own, a, b)
	})
}

// Reduce is AllReduce for the library's own counts and hashes.
func Reduce[T int | uint64](c *Comm, verb Verb, op arith.Op, values []T) error {
	r, _ := arith.For[T](op)
	return c.AllReduce(Signature{Verb: verb}, mem.Bytes(values), r)
}

// ExclusiveScan replaces values by their reduction over the lower ranks.
func (c *Comm) ExclusiveScan(sig Signature, values []byte, r *arith.Reduction) error {
	t := c.Open(sig)
	forSegments(values, func(part []byte) {
		// After the step at distance d, running covers this rank and the 2d-1 below it, and part all but this rank.
		running := part
		if c.rank > 0 && c.rank+2 < c.size {
			t.scratch[1] = append(t.scratch[1][:0], part...)
			running = t.scratch[1]
		}
		for d := 1; d < c.size; d *= 2 {
			if c.rank+d < c.size {
				t.give(c.rank+d, running)
			}
			if c.rank < d {
				continue
			}
			t.visit(c.rank-d, len(part), func(theirs []byte) {
				if c.rank+2*d < c.size {
					r.Apply(running, theirs, running)
				}
				if d == 1 {
					copy(part, theirs)
				} else {
					r.Apply(part, theirs, part)
				}
			})
		}
		if c.rank == 0 {
			for filled := copy(part, r.Identity); filled < len(part); {
				filled += copy(part[filled:], part[:filled])
			}
		}
	})
	return t.Close()
}

// Broadcast copies root's values to every rank, down a binomial tree.
func (c *Comm) Broadcast(sig Signature, values []byte, root int) error {
	sig.Plan = uint32(root)
	t := c.Open(sig)
	place := (c.rank - root + c.size) % c.size
	span := 1 << bits.Len(uint(c.size-1)) // of the subtree under this rank
	if place > 0 {
		span = place & -place
	}
	forSegments(values, func(part []byte) {
		if place > 0 {
			t.take((place-span+root)%c.size, part)
		}
		for child := span / 2; child > 0; child /= 2 {
			if place+child < c.size {
				t.lend((place+child+root)%c.size, part)
			}
		}
	})
	return t.Close()
}
