package world

import (
	"math/bits"
	"slices"
)

// The messages of the collectives.
const (
	kindCollective Kind = iota
	kindRepaid          // a loan has been read
)

// A bracket is a rank's place in recursive doubling, which combines the ranks' data in rank order.
// The first ranks pair up, and the second of each pair sits out, which leaves a power of two of players.
type bracket struct {
	players, pairs, player int
	partner                int // in a pair, or Nobody
	sitsOut                bool
}

func (c *Comm) bracket() bracket {
	b := bracket{players: 1 << (bits.Len(uint(c.size)) - 1), partner: Nobody}
	b.pairs = c.size - b.players
	b.player = max(c.rank/2, c.rank-b.pairs)
	if c.rank < 2*b.pairs {
		b.partner, b.sitsOut = c.rank^1, c.rank%2 == 1
	}
	return b
}

// opponent returns the rank of the player whose number differs by bit.
func (b *bracket) opponent(bit int) int { return (b.player ^ bit) + min(b.player^bit, b.pairs) }

// Combine merges every rank's data in rank order, and returns the same bytes on all.
// merge appends to out what lower ranks' a and higher ranks' b come to. The result is valid until the Talk's next
// collective, and is nil after a failure.
func (t *Talk) Combine(data []byte, merge func(out, a, b []byte) []byte) []byte {
	own, theirs, merged := &t.scratch[0], &t.scratch[1], &t.scratch[2]
	*own = append((*own)[:0], data...)
	absorb := func(peer int) {
		*theirs = t.Receive(peer, kindCollective, *theirs)
		if t.Flush(); t.err == nil {
			a, b := t.inRankOrder(*own, peer, *theirs)
			*own, *merged = merge((*merged)[:0], a, b), *own
		}
	}

	if b := t.comm.bracket(); b.sitsOut {
		t.Send(b.partner, kindCollective, *own)
		*theirs = t.Receive(b.partner, kindCollective, *theirs)
		*own, *theirs = *theirs, *own
	} else {
		if b.partner != Nobody {
			absorb(b.partner)
		}
		for bit := 1; bit < b.players; bit *= 2 {
			t.Send(b.opponent(bit), kindCollective, *own)
			absorb(b.opponent(bit))
		}
		if b.partner != Nobody {
			t.Send(b.partner, kindCollective, *own)
		}
	}
	if t.Flush(); t.err != nil {
		return nil
	}
	return *own
}

func (t *Talk) inRankOrder(own []byte, peer int, theirs []byte) (lower, higher []byte) {
	if peer < t.comm.rank {
		return theirs, own
	}
	return own, theirs
}

// Barrier returns once every rank has called it.
func (t *Talk) Barrier() {
	for d, c := 1, t.comm; d < c.size; d *= 2 {
		t.Send((c.rank+d)%c.size, kindCollective, nil)
		t.Receive((c.rank-d+c.size)%c.size, kindCollective, nil)
	}
}

// Barrier returns once every rank has called it.
func (c *Comm) Barrier() error {
	t := c.Open(Signature{Verb: Barrier})
	t.Barrier()
	return t.Close()
}

// Concatenate returns every rank's mine, of any length, one after another in rank order.
func (c *Comm) Concatenate(sig Signature, mine []byte) ([]byte, error) {
	t := c.Open(sig)
	all := slices.Clone(t.Combine(mine, func(out, a, b []byte) []byte { return append(append(out, a...), b...) }))
	return all, t.Close()
}
