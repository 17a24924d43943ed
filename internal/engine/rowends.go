package engine

import (
	"slices"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/kernel/transpose"
)

// rowEnds is a selection of one or two boxes that take a short run each from the same rows, as the faces across
// an array's fastest axis do. Its items go row by row, so that one sweep serves both. A tile is a row.
type rowEnds struct {
	level  isa.Level
	width  int
	run    int       // items
	perRow int       // items, in both runs if there are two
	rows   []Axis    // fastest first; at least two
	starts [2][2]int // in ownArray and peerArray, for each box; the peer's count from its span
	items  int
}

// rowsOf returns the length of a match's runs, and the axes that step between them, fastest first.
func rowsOf(m *Match) (run int, rows []Axis) {
	run = 1
	for _, x := range slices.Backward(inOrder(m.axes(), ownStride)) {
		switch {
		case x.Len == 1:
		case x.Own == run && x.Peer == run:
			run *= x.Len
		default:
			rows = append(rows, x)
		}
	}
	return run, rows
}

// isRowEnd reports whether a match is short runs, with room for another between them. Both ends give the same answer.
func isRowEnd(width int, m *Match) bool {
	run, rows := rowsOf(m)
	return slices.Equal(m.Own.Order, m.Peer.Order) && len(rows) > 0 && run*width <= transpose.MaxShortRun &&
		min(rows[0].Own, rows[0].Peer) >= 2*run
}

// isOtherEnd reports whether b takes runs like those of a, which is a row end, from the same rows.
func isOtherEnd(a, b *Match) bool {
	if !slices.Equal(a.Own.Size, b.Own.Size) || !slices.Equal(a.Own.Strides, b.Own.Strides) || !slices.Equal(a.Peer.Strides, b.Peer.Strides) {
		return false
	}
	run, rows := rowsOf(a)
	inOneRow := func(gap, stride int) bool { gap = max(gap, -gap); return run <= gap && gap <= stride-run }
	return inOneRow(a.Own.First-b.Own.First, rows[0].Own) && inOneRow(a.Peer.First-b.Peer.First, rows[0].Peer)
}

// newRowEnds returns the selection of two matches or, if b is a, of one.
func newRowEnds(level isa.Level, width int, a, b *Match) *rowEnds {
	runs, origin := 1+flag(a != b), min(a.Peer.First, b.Peer.First)
	e := &rowEnds{level: level, width: width, items: runs * a.Own.Len()}
	if e.run, e.rows = rowsOf(a); len(e.rows) == 1 {
		e.rows = append(e.rows, Axis{Len: 1})
	}
	e.perRow = runs * e.run
	e.starts = [2][2]int{ownArray: {a.Own.First, b.Own.First}, peerArray: {a.Peer.First - origin, b.Peer.First - origin}}
	return e
}

// Len implements [Selection].
func (e *rowEnds) Len() int { return e.items }

// Read implements [Selection].
func (e *rowEnds) Read(to, array []byte, p Piece) { e.copy(to, array, p.other(), ownArray, p) }

// Write implements [Selection].
func (e *rowEnds) Write(array, from []byte, p Piece) {
	if p.Reduce == nil {
		e.copy(array, from, ownArray, p.other(), p)
		return
	}
	for part := p; part.Lo < p.Hi; part.Lo = part.Hi {
		part.Hi = min(p.Hi, e.cut(part.Lo, localPiece/max(e.width, 1), false))
		sums, terms := p.room(part.bytes())
		if p.Direct {
			e.copy(terms, from, packed, peerArray, part)
		} else {
			terms = from[(part.Lo-p.Lo)*e.width:]
		}
		e.copy(sums, array, packed, ownArray, part)
		p.Reduce.Apply(sums, sums, terms)
		e.copy(array, sums, ownArray, packed, part)
	}
}

func (e *rowEnds) copy(dst, src []byte, to, from place, p Piece) {
	inner, outer := e.rows[0], e.rows[1]
	step := func(x Axis, dense int) transpose.Axis {
		strides := [...]int{ownArray: x.Own, peerArray: x.Peer, packed: dense}
		return transpose.Axis{Dst: strides[to] * e.width, Src: strides[from] * e.width}
	}
	ends := transpose.Ends{Run: e.run * e.width, Rows: step(inner, e.perRow), Planes: step(outer, inner.Len*e.perRow), Level: e.level}
	ends.Cold = e.items > cachedRows*e.perRow
	for row, end := p.Lo/e.perRow, p.Hi/e.perRow; row < end; row += ends.Rows.Len * ends.Planes.Len {
		own, peer := 0, 0
		for i, rest := 0, row; rest > 0; i++ {
			x := e.rows[i]
			own, peer, rest = own+rest%x.Len*x.Own, peer+rest%x.Len*x.Peer, rest/x.Len
		}
		for i := range 2 {
			at := [...]int{
				ownArray: e.starts[ownArray][i] + own, peerArray: e.starts[peerArray][i] + peer,
				packed: row*e.perRow - p.Lo + i*(e.perRow-e.run),
			}
			ends.Dst[i], ends.Src[i] = at[to]*e.width, at[from]*e.width
		}
		if ends.Rows.Len, ends.Planes.Len = min(inner.Len-row%inner.Len, end-row), 1; ends.Rows.Len == inner.Len {
			ends.Planes.Len = min(outer.Len-row/inner.Len%outer.Len, (end-row)/inner.Len)
		}
		ends.Copy(dst, src)
	}
}

func (e *rowEnds) span() (lo, hi int, ok bool) {
	starts := e.starts[ownArray]
	return min(starts[0], starts[1]), max(starts[0], starts[1]) + lastOffset(e.rows) + e.run, true
}

func (e *rowEnds) cut(lo, limit int, _ bool) int {
	return min(e.items, lo+max(1, limit/e.perRow)*e.perRow)
}

func (e *rowEnds) dense(bool) (int, bool)   { return 0, false }
func (e *rowEnds) fit(int, transpose.Tiles) {}
func (e *rowEnds) inRowEnds() int           { return e.items }
func (e *rowEnds) itemWidth() int           { return e.width }
