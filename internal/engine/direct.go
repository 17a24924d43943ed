package engine

import (
	"slices"

	"github.com/riffle-go/riffle/internal/mem"
)

// sweep keeps lanes in step when their items are mingled in one array, so that the array passes
// through the cache once and not once for each peer. Each round moves an equal share of every lane.
type sweep struct {
	round, rounds int
	polls         int // for which this rank's own lane has given way
}

func newSweep(scattered int) sweep { return sweep{rounds: max(1, scattered/sweepBytes)} }

// advanceSweep starts the next round. The ring sets the pace, because it alone must not be held back.
func (o *operation) advanceSweep() bool {
	was, paced := o.round, false
	o.round = o.rounds
	for _, l := range o.busy {
		if o.rounds > 1 && l.path == pathRing && l.moved < l.total && !o.ordered() {
			o.round, paced = min(o.round, l.moved*o.rounds/l.total+1), true
		}
	}
	if !paced {
		o.round = min(o.round, was+1)
	}
	o.round = max(o.round, was)
	return o.round > was
}

// advanceDirect moves this round's share of each lane that goes straight from array to array.
// filling says that a lane of the ring has just sent a chunk, and has more.
func (o *operation) advanceDirect(filling bool) bool {
	moved := o.advanceSweep()
	// This rank's own lane is the first in the list, and nobody else waits for it, so it goes last. But within
	// one array it goes first, before the peers have taken a share in the lines that it writes.
	for i, l := range o.busy {
		if !o.Within {
			l = o.busy[len(o.busy)-1-i]
		}
		if !l.open || !l.direct() || !l.sending && o.ordered() {
			continue
		}
		if l.pair.self && o.givesWay(filling) {
			moved = true
			continue
		}
		hi := l.total
		if o.round < o.rounds {
			hi = l.total * o.round / o.rounds
		}
		if hi == l.total || (hi-l.moved)*o.width >= leastPiece {
			moved = o.moveDirect(l, hi) || moved
		}
	}
	return moved
}

// givesWay reports whether the copies within one array should wait: while the ring takes chunks, and a little for a ready note
// that will open it. The chunks are then on their way while the copies are made, and are not evicted by them.
func (o *operation) givesWay(filling bool) bool {
	if !o.Within || filling || o.polls == pollsForReady {
		return o.Within && filling
	}
	o.polls++
	return slices.ContainsFunc(o.plan.order, func(i int) bool {
		p := &o.pairs[i]
		return p.unready && p.out.moved < p.out.total && !p.out.offered
	})
}

func (l *lane) direct() bool { return l.path == pathPull || l.path == pathPush || l.path == pathLocal }

// moveDirect moves a lane up to position hi, unless the world has failed.
func (o *operation) moveDirect(l *lane, hi int) bool {
	if o.holds(l) {
		if !o.waited {
			return false
		}
		l.moved, hi = l.total, l.total
	}
	self := l.pair.self
	if !self {
		memory := o.plan.comm.Memory()
		if !memory.Enter() {
			return false
		}
		defer memory.Leave()
	}
	reached := true
	o.pieces(l, l.moved, hi, func(field int, p Piece) {
		if l.path == pathLocal {
			o.moveLocal(l, field, p)
			return
		}
		far := o.reach(l, field)
		if far == nil {
			reached = false
			return
		}
		far, p.Direct = far[p.Lo*o.width:], true
		if l.sending {
			p.Footprint = o.footprint
			l.selection.Read(far, o.srcs[field], p)
		} else {
			o.write(l, field, p, far)
		}
	})
	if !reached {
		return false
	}
	if l.moved = hi; hi == l.total {
		o.complete(l)
		if kind := kindPulled; !self {
			if l.sending {
				kind = kindPushed
			}
			o.call.Send(l.pair.rank, kind, nil)
		}
	}
	return true
}

// reach returns the other end's span of a field, or nil if the world has failed.
// It must not be kept, since the peer may let go of it.
func (o *operation) reach(l *lane, field int) []byte {
	switch c := o.plan.comm; {
	case !l.pair.self:
		return c.Memory().Reach(c.WorldRank(l.pair.rank), l.far[field], l.farSize)
	case l.sending:
		return o.span(&l.pair.in, field)
	default:
		return o.span(&l.pair.out, field)
	}
}

// moveLocal takes a piece from one scattered selection to another, through a buffer that stays in cache.
func (o *operation) moveLocal(l *lane, field int, p Piece) {
	for part := p; part.Lo < p.Hi; part.Lo = part.Hi {
		part.Hi = min(p.Hi, part.Lo+max(1, localPiece/o.width))
		o.buffer = mem.Resize(o.buffer, part.bytes())
		l.pair.out.selection.Read(o.buffer, o.srcs[field], part)
		o.write(l, field, part, o.buffer)
	}
}
