package engine

import (
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
)

// path is the way that a lane's items take in one call.
type path uint8

const (
	pathNone      path = iota // there are no items
	pathUndecided             // until the peer is ready
	pathSegments              // packed, by the method's carrier
	pathPull
	pathPush
	pathRing
	pathLocal // to this rank itself, through a buffer
)

// lane is the traffic with one peer in one direction. Positions count items through all fields in turn.
type lane struct {
	pair      *pair
	selection Selection
	sending   bool
	path      path
	open      bool
	items     int // in one field
	total     int
	moved     int // position up to which the items have been read, or have arrived
	written   int // for arrivals: position up to which they have been handed on

	offered bool // the peer may do the moving
	farSize int
	lent    int // chunks that are to come back
	segment
	laneMemory
}

// laneMemory is what a lane keeps from call to call.
type laneMemory struct {
	far      []transport.Address // by field: what the peer offered
	staging  []byte
	channels [2]channel // forward and reverse
}

type pair struct {
	*neighbour
	out, in  lane
	greeting bool   // the two exchange ready notes
	unready  bool   // the peer's is still to come
	trades   int    // chunks, if both lanes take the ring
	rung     bool   // this rank chose the ring alone
	early    []byte // a chunk note that came before this rank began
}

// lay prepares a lane, and returns its bytes if they are scattered over the array.
func (o *operation) lay(l *lane, p *pair, s Selection, sending bool) (scattered int) {
	l.pair, l.selection, l.sending, l.path, l.open, l.offered = p, s, sending, pathNone, false, false
	l.items, l.total, l.moved, l.written, l.far, l.segment = 0, 0, 0, 0, l.far[:0], segment{}
	if s == nil {
		return 0
	}
	l.items = s.Len()
	l.total = l.items * len(o.srcs)
	size := l.total * o.width
	if size == 0 {
		return 0
	}
	l.open = true
	o.open++
	method := o.plan.settings.Method
	if p.self && method == Collective || !p.self && (method != Auto || !p.near || size <= eagerLimit) {
		o.bySegments(l)
		return 0
	}
	l.path, l.offered = pathUndecided, o.canOffer(l)
	if _, _, regular := s.span(); regular {
		return 0
	}
	return size
}

// arrays returns the fields that a lane's selection is of.
func (o *operation) arrays(l *lane) [][]byte {
	if l.sending {
		return o.srcs
	}
	return o.dsts
}

func (o *operation) complete(l *lane) {
	l.open = false
	o.open--
}

func (l *lane) stage(n int) []byte {
	l.staging = mem.Resize(l.staging, n)
	return l.staging
}

// cut returns the position at which the lane's next piece ends, if that has at most limit bytes, or one item.
// Both ends of a lane cut it alike.
func (o *operation) cut(l *lane, limit int) int { return o.cutFrom(l, l.moved, limit) }

func (o *operation) cutFrom(l *lane, lo, limit int) int {
	if (l.total-lo)*o.width <= limit && lo%l.items == 0 {
		return l.total
	}
	most, inField := max(1, limit/o.width), lo%l.items
	hi := lo - inField + l.selection.cut(inField, most, l.sending)
	for hi%l.items == 0 && hi < l.total && hi+l.items-lo <= most {
		hi += l.items // small fields go together
	}
	return hi
}

// pieces calls f for the part of positions lo to hi that lies in each field.
func (o *operation) pieces(l *lane, lo, hi int, f func(field int, p Piece)) {
	if o.metered != nil {
		defer o.metered.Enter(l.phase()).End()
	}
	for field := 0; lo < hi; field++ {
		if start := field * l.items; lo < start+l.items {
			end := min(hi, start+l.items)
			f(field, Piece{Lo: lo - start, Hi: end - start, Width: o.width})
			lo = end
		}
	}
}

// pack reads an outgoing lane's items, up to position hi, into a buffer.
func (o *operation) pack(l *lane, buffer []byte, hi int) {
	footprint := 0
	if size := (hi - l.moved) * o.width; size > chunkSize {
		footprint = size * o.plan.comm.CacheSharers()
	}
	o.pieces(l, l.moved, hi, func(field int, p Piece) {
		p.Footprint = footprint
		l.selection.Read(buffer, o.srcs[field], p)
		buffer = buffer[p.bytes():]
	})
	l.moved = hi
}
