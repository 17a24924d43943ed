package transpose

import (
	"math"
	"unsafe"

	"github.com/riffle-go/riffle/internal/kernel/race"
)

// run copies the box at src to the box at dst. They may have any alignment and must not overlap.
// Streaming stores are fenced, so an ordinary release publishes the result.
func (p *Plan) run(dst, src unsafe.Pointer) {
	if p.a.Len == 0 {
		return
	}
	if race.Enabled && p.vector > 0 {
		p.report(len(p.outer), dst, src)
	}
	if p.straight {
		p.runStraight(len(p.outer), dst, src)
	} else if w := (walker{Plan: p, dst: dst, src: src}); p.staged {
		w.runStaged()
	} else {
		w.run(nil)
	}
	if p.stream {
		fence()
	}
}

// A tile is a rectangle of a plane.
type tile struct {
	dst, src int // byte offsets of its first item within the box
	a        int // index of its first item along axis a
	na, nb   int
}

// A walker lists the tiles of one run. It moves each tile only once it knows the next, so that
// prefetching follows the walk across every kind of edge.
type walker struct {
	*Plan
	dst, src unsafe.Pointer
	pending  tile
}

func (w *walker) run(s *stage) {
	w.walk(s, len(w.outer), 0, 0)
	w.push(s, &w.pending)
}

// walk visits the planes of the first depth outer axes.
func (w *walker) walk(s *stage, depth, dst, src int) {
	if depth == w.thin {
		w.plane(s, dst, src)
		return
	}
	x := w.outer[depth-1]
	for i := range x.Len {
		w.walk(s, depth-1, dst+i*x.Dst, src+i*x.Src)
	}
}

// plane visits one plane's tiles. Going along b reads a few source rows in order; doing so band by band
// returns to each destination page while the TLB still holds it.
func (w *walker) plane(s *stage, dst, src int) {
	leadA, leadB := w.leadA(dst), w.leadB(src)
	for band, end := 0, 0; band < w.b.Len; band = end {
		end = min(band+w.band, w.b.Len)
		if band == 0 && leadB > 0 {
			end = leadB
		}
		for a, na := 0, 0; a < w.a.Len; a += na {
			na = min(w.tileA, w.a.Len-a)
			if a == 0 && leadA > 0 {
				na = leadA
			}
			for b := band; b < end; b += w.tileB {
				// A tile that is thinner than a block overlaps its neighbour.
				b := min(b, w.b.Len-w.side)
				w.repeat(s, w.thin, &tile{
					dst: dst + a*w.a.Dst + b*w.b.Dst, src: src + a*w.a.Src + b*w.b.Src,
					a: a, na: na, nb: max(min(w.tileB, end-b), w.side),
				})
			}
		}
	}
}

// repeat visits a tile at every index of the first depth outer axes.
func (w *walker) repeat(s *stage, depth int, t *tile) {
	if depth == 0 {
		w.push(s, t)
		return
	}
	x := w.outer[depth-1]
	for range x.Len {
		w.repeat(s, depth-1, t)
		t.dst, t.src = t.dst+x.Dst, t.src+x.Src
	}
	t.dst, t.src = t.dst-x.Len*x.Dst, t.src-x.Len*x.Src
}

// leadB returns the length of a first, short band after which no load straddles two lines, or 0.
func (w *walker) leadB(src int) int {
	if w.side == 1 || w.a.Src%line != 0 || w.b.Len*w.width < minAlignedRow {
		return 0
	}
	return int(-(uintptr(w.src)+uintptr(src))%line) / w.width
}

// leadA returns the length of a first, shorter tile after which no store straddles two lines, or 0.
func (w *walker) leadA(dst int) int {
	if w.side == 1 || !w.inPhase || w.tileA == w.a.Len {
		return 0
	}
	over := int((uintptr(w.dst) + uintptr(dst)) % line)
	if over == 0 || over%w.width != 0 {
		return 0
	}
	return w.tileA - over/w.width
}

// push moves the pending tile, prefetching next, which becomes pending.
func (w *walker) push(s *stage, next *tile) {
	if t := &w.pending; t.na > 0 {
		w.move(s, t, next)
	}
	w.pending = *next
}

// move picks the way to move one tile.
func (w *walker) move(s *stage, t, next *tile) {
	// Field by field: copying a freshly written struct stalls, which tiny tiles notice.
	var m move
	m.dst, m.src = unsafe.Add(w.dst, t.dst), unsafe.Add(w.src, t.src)
	m.a, m.b = Axis{t.na, w.a.Dst, w.a.Src}, Axis{t.nb, w.b.Dst, w.b.Src}
	m.next = w.sweep(t, next)
	switch {
	case w.touch:
		m.touch(w.width)
	case w.stream:
		m.dstAhead = edgeRowsAhead * w.b.Dst
	case w.prefetch:
		m.dstAhead = next.dst - t.dst
	}
	switch {
	case !w.staged:
		m.widen(w.side)
		m.items(w.Plan, false)
	case w.side*w.width > minVector && w.endsOnLines(&m) && uintptr(m.dst)%line == 0:
		m.items(w.Plan, true)
	default:
		s.move(w.Plan, &m, t.a)
	}
}

// sweep returns the source of the tile next, which follows t.
func (w *walker) sweep(t, next *tile) sweep {
	s := sweep{uintptr(w.src) + uintptr(next.src), next.nb * w.b.Src, w.a.Src}
	switch {
	case s.stride <= s.bytes:
		// The rows adjoin.
		s.bytes = math.MaxInt
	case next.src == t.src+t.nb*w.b.Src:
		// The line that the two tiles share comes with t.
		s.at += line - 1
	}
	return s
}
