package engine

import (
	"math"
	"slices"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/kernel/transpose"
	"github.com/riffle-go/riffle/internal/region"
)

// tiled is a selection made of boxes. It is cut only between tiles, and goes from array to array only as a whole.
type tiled interface {
	Selection
	fit(bytes int, kernel transpose.Tiles)
	itemWidth() int
	// inRowEnds returns how many of its items are in a [rowEnds].
	inRowEnds() int
}

// Match is a box of this rank's array, and the box of the same size in the peer's that it goes to or comes from.
type Match struct{ Own, Peer region.Region }

func (m *Match) axes() []Axis {
	axes := make([]Axis, len(m.Own.Size))
	for axis, n := range m.Own.Size {
		axes[axis] = Axis{Len: n, Own: m.Own.Strides[axis], Peer: m.Peer.Strides[axis]}
	}
	return axes
}

// boxes is a selection of several boxes, one after another.
type boxes struct {
	parts  []part
	items  int
	ends   int // the items in row ends
	lo, hi int // the span
}

type part struct {
	tiled
	first int // its first item's number in the selection
	far   int // where its span starts within the whole selection's, in the peer's array
}

// NewBoxes returns the selection of some boxes, none of them empty, or nil if there are none. The peer lists the same
// matches in the same order, with the ends swapped. Boxes may overlap in a source, and in the destination of a reduction.
// shapes may be nil.
func NewBoxes(level isa.Level, width int, matches []Match, shapes Shapes) Selection {
	b, origin := &boxes{lo: math.MaxInt}, math.MaxInt
	for _, m := range matches {
		b.lo, b.hi, origin = min(b.lo, m.Own.First), max(b.hi, m.Own.End()), min(origin, m.Peer.First)
	}
	for rest := slices.Clone(matches); len(rest) > 0; rest = rest[1:] {
		m := &rest[0]
		next := part{first: b.items, far: m.Peer.First - origin}
		nearby := rest[1:min(len(rest), 1+pairingReach)]
		isEnd, i := isRowEnd(width, m), -1
		if isEnd {
			i = slices.IndexFunc(nearby, func(other Match) bool { return isOtherEnd(m, &other) })
		}
		switch {
		case i >= 0:
			next.tiled, next.far = newRowEnds(level, width, m, &nearby[i]), min(next.far, nearby[i].Peer.First-origin)
			rest = slices.Delete(rest, 1+i, 2+i)
		case isEnd && shapes == nil:
			next.tiled = newRowEnds(level, width, m, m)
		default:
			next.tiled = shapes.box(level, width, m.Own.First, m.axes())
		}
		b.parts, b.items = append(b.parts, next), b.items+next.Len()
		b.ends += next.inRowEnds()
	}
	switch len(b.parts) {
	case 0:
		return nil
	case 1:
		return b.parts[0].tiled
	}
	return b
}

// Len implements [Selection].
func (b *boxes) Len() int { return b.items }

// Read implements [Selection].
func (b *boxes) Read(to, array []byte, p Piece) {
	for i := range b.parts {
		if own, offset := b.parts[i].share(p); own.Lo < own.Hi {
			b.parts[i].Read(to[offset:], array, own)
		}
	}
}

// Write implements [Selection].
func (b *boxes) Write(array, from []byte, p Piece) {
	for i := range b.parts {
		if own, offset := b.parts[i].share(p); own.Lo < own.Hi {
			b.parts[i].Write(array, from[offset:], own)
		}
	}
}

// share returns what a part has of a piece, and the byte at which that starts on the other side.
func (x *part) share(p Piece) (own Piece, offset int) {
	own = p
	own.Lo, own.Hi = max(p.Lo-x.first, 0), min(p.Hi-x.first, x.Len())
	if p.Direct {
		return own, x.far * p.Width
	}
	return own, (x.first + own.Lo - p.Lo) * p.Width
}

func (b *boxes) cut(lo, limit int, sending bool) int {
	hi := lo
	for _, x := range b.parts {
		switch end := x.first + x.Len(); {
		case end <= lo:
		case end-lo <= limit:
			hi = end
		case hi == lo:
			return x.first + x.cut(lo-x.first, limit, sending)
		default:
			return hi
		}
	}
	return hi
}

func (b *boxes) fit(bytes int, kernel transpose.Tiles) {
	for _, x := range b.parts {
		x.fit(bytes, kernel)
	}
}

func (b *boxes) itemWidth() int              { return b.parts[0].itemWidth() }
func (b *boxes) inRowEnds() int              { return b.ends }
func (b *boxes) span() (lo, hi int, ok bool) { return b.lo, b.hi, true }
func (b *boxes) dense(bool) (int, bool)      { return 0, false }
