package engine

import (
	"encoding/binary"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
)

// A ready note holds its sender's wishes, an offer for its source and then one for its destination. An offer is the size of
// the selection's span in bytes and its address in each field, or a lone zero if there is none.
const maxOfferedFields = transport.MaxBody/16 - 2

// wish is how a rank wants its arrivals, or what it has settled alone.
type wish int

const (
	inTurn       wish = 1 << iota // in order of source rank
	inOuterCache                  // they outgrow a core's own caches, but not the last level
	byRing                        // its own items come by the ring, perhaps before this note is answered
)

func (o *operation) wishes() (w wish) {
	if o.ordered() {
		w |= inTurn
	}
	if !o.Within && mem.LargeFootprint/2 <= o.footprint && o.footprint < mem.LargeFootprint {
		w |= inOuterCache
	}
	return w
}

// pushes reports whether the sender does the moving where either end could. That is the faster for boxes
// that stay in the last-level cache, unless their runs are so short that the senders would contend for lines.
func (o *operation) pushes(l *lane, receiver wish) bool {
	box, ok := l.selection.(*Box)
	return o.Pushing || ok && receiver&inOuterCache != 0 && box.destinationRun(l.sending) >= leastPushedRun
}

func appendWord(b []byte, word int) []byte { return binary.LittleEndian.AppendUint64(b, uint64(word)) }

func nextWord(b *[]byte) int {
	word := binary.LittleEndian.Uint64(*b)
	*b = (*b)[8:]
	return int(word)
}

// span returns the bytes of a field that a lane's peer would need.
func (o *operation) span(l *lane, field int) []byte {
	lo, hi, _ := l.selection.span()
	return o.arrays(l)[field][lo*o.width : hi*o.width]
}

// canOffer reports whether the lane's peer could do the moving.
func (o *operation) canOffer(l *lane) bool {
	if _, _, regular := l.selection.span(); !regular || !l.sending && o.ordered() {
		return false
	}
	if l.pair.self {
		return true
	}
	if o.Within && o.contended(l) {
		return false
	}
	for _, field := range o.arrays(l) {
		if o.plan.comm.Memory().Locate(field) == transport.Private {
			return false
		}
	}
	return len(o.srcs) <= maxOfferedFields
}

// contended reports whether a halo's faces are better packed by their owner. A visitor would take away lines in which the
// owner writes other ghosts, and its prefetcher those beside them. Row ends share all their lines, and a small array would
// otherwise have stayed in the owner's cache. But a reduction has no ring to fall back on, and so offers what it can.
func (o *operation) contended(l *lane) bool {
	s, ok := l.selection.(tiled)
	if !ok || o.Reduce != nil {
		return ok && s.inRowEnds() == l.items
	}
	size := len(o.dsts) * len(o.dsts[0])
	return 2*s.inRowEnds() > l.items || size <= smallArrays && size*o.plan.comm.CacheSharers() <= mem.LargeFootprint
}

// ringsAlone reports whether a lane that would be packed in any case can take the ring without asking.
func (o *operation) ringsAlone(l *lane) bool {
	return l.path == pathUndecided && !l.pair.self && o.Within && !o.ordered() && o.width <= chunkSize && o.contended(l)
}

func (o *operation) greet(p *pair) {
	if p.greeting {
		wishes := o.wishes() | byRing*wish(flag(p.rung))
		o.note = o.appendOffer(o.appendOffer(appendWord(o.note[:0], int(wishes)), &p.out), &p.in)
		o.call.Send(p.rank, kindReady, o.note)
	}
}

func (o *operation) appendOffer(b []byte, l *lane) []byte {
	if !l.offered {
		return appendWord(b, 0)
	}
	b = appendWord(b, len(o.span(l, 0)))
	for field := range o.srcs {
		b = appendWord(b, int(o.plan.comm.Memory().Locate(o.span(l, field))))
	}
	return b
}

// decide reads a peer's ready note and picks the paths of both lanes. The peer comes to the same choice.
func (o *operation) decide(p *pair, note []byte) {
	p.unready = false
	theirs := wish(nextWord(&note))
	for _, l := range [...]*lane{&p.in, &p.out} {
		if l.farSize = nextWord(&note); l.farSize > 0 {
			for range o.srcs {
				l.far = append(l.far, transport.Address(nextWord(&note)))
			}
		}
		if l.path != pathUndecided {
			continue
		}
		source, destination, wishes := l.farSize > 0, l.offered, o.wishes()
		if l.sending {
			source, destination, wishes = destination, source, theirs
		}
		_, inTiles := l.selection.(tiled)
		switch {
		case !l.sending && theirs&byRing != 0:
			l.path = pathRing
		case source && (!destination || !o.pushes(l, wishes)):
			l.path = pathPull
		case destination:
			l.path = pathPush
		// Chunks that come out of turn pile up, and tiles among them would lose their borders.
		case o.width > chunkSize, wishes&inTurn != 0 && (inTiles || o.plan.settings.Capped):
			o.bySegments(l)
			continue
		default:
			l.path = pathRing
		}
		if l.path == pathRing || l.sending == (l.path != pathPull) {
			o.busy = append(o.busy, l)
		}
	}
	o.settleTrades(p)
}

// decideSelf picks the path from this rank to itself. One lane does the work for both.
func (o *operation) decideSelf(p *pair) {
	p.unready = false
	worker, other := &p.in, &p.out
	switch {
	case p.out.offered:
		worker.path = pathPull
	case p.in.offered:
		worker, other = other, worker
		worker.path = pathPush
	default:
		worker.path = pathLocal
	}
	other.path = pathNone
	o.complete(other)
	o.busy = append(o.busy, worker)
}
