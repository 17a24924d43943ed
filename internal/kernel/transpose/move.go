package transpose

import "unsafe"

// A move is one call of a kernel: a rectangle of items, and where to prefetch.
type move struct {
	dst, src unsafe.Pointer
	a, b     Axis
	dstAhead int // how many bytes beyond each ordinary store to prefetch; 0 for not at all
	next     sweep
}

// A sweep is rows of the source that a kernel prefetches, a line for each line that it moves. It may
// leave the box, so its address is no pointer. The zero sweep turns a block kernel's prefetch off.
type sweep struct {
	at            uintptr
	bytes, stride int
}

// widen makes the move at least side items long on axis a, by redoing items before it: the
// first tile of a row is never too short.
func (m *move) widen(side int) {
	if back := side - m.a.Len; back > 0 {
		m.dst, m.src = unsafe.Add(m.dst, -back*m.a.Dst), unsafe.Add(m.src, -back*m.a.Src)
		m.a.Len = side
	}
}

// items moves the plan's items, by transposing blocks if it has them. Only those can stream, and only to whole lines.
func (m *move) items(p *Plan, stream bool) {
	switch block := p.side * p.width; {
	case p.side > 1 && block >= minVector:
		m.vectorBlocks(p.width, block, stream)
	case p.vector > 0 && m.weave(p.width):
	case p.side > 1:
		m.wordBlocks(p.width)
	case p.word > 0 && min(m.a.Len, m.b.Len) > 1:
		m.byWords(p)
	default:
		m.portableItems(p.width)
	}
}

// byWords moves each item as one word, which may be wider. The excess is the next item's in the source, and the
// next item overwrites it in the destination. The last row and column have no next, and are moved exactly.
func (m *move) byWords(p *Plan) {
	a, b := m.a.Len-1, m.b.Len-1
	column := move{dst: unsafe.Add(m.dst, b*m.b.Dst), src: unsafe.Add(m.src, b*m.b.Src), a: m.a, b: Axis{Len: 1}}
	row := move{dst: unsafe.Add(m.dst, a*m.a.Dst), src: unsafe.Add(m.src, a*m.a.Src), a: Axis{Len: 1}, b: m.b}
	m.vectorItems(p.width, p.word, a, b)
	column.portableItems(p.width)
	row.portableItems(p.width)
}

// rows copies one piece, a.Len bytes long, of each of b.Len rows; limit bytes remain of each row. The
// assembly moves the cuts between pieces up to the destination's next line boundary, so that no line is
// written in two parts. With skip, the piece starts at such a cut and not at the start of the row.
func (m *move) rows(vector int, stream, skip bool, limit int) {
	if vector > 0 {
		m.vectorRows(vector, stream, skip, limit)
	} else {
		copyWide(m.dst, m.src, m.a.Len, m.b)
	}
}
