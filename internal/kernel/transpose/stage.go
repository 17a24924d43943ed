package transpose

import "unsafe"

// A stage holds one tile in the destination's order, in the first-level cache.
type stage [stageBytes + line]byte

// runStaged is apart from Plan.run so that other plans neither grow the stack nor clear a stage.
//
//go:noinline
func (w *walker) runStaged() {
	var s stage
	w.run(&s)
}

// reach is how many items beyond its end a tile needs in order to end on a line boundary.
func (p *Plan) reach() int { return (line - 2 + p.width) / p.width }

// endsOnLines says whether every row of m ends on a line boundary in the destination.
func (p *Plan) endsOnLines(m *move) bool {
	return p.inPhase && (uintptr(m.dst)+uintptr(m.a.Len*p.width))%line == 0
}

// stageStride returns the bytes between a stage's rows.
func (p *Plan) stageStride() int {
	if p.dense() {
		return p.b.Dst
	}
	return (min(p.tileA+p.reach(), p.a.Len)*p.width + line - 1) &^ (line - 1)
}

// move does m, which starts at index a, by way of the stage. Both halves sweep the next tile, which
// keeps reads in flight while the stores drain.
func (s *stage) move(p *Plan, m *move, a int) {
	buf := unsafe.Pointer(&s[-uintptr(unsafe.Pointer(s))%line])
	stride := p.stageStride()

	in := *m
	in.dst, in.b.Dst, in.dstAhead = buf, stride, 0
	if p.vector > 0 && !p.endsOnLines(m) {
		in.a.Len = min(m.a.Len+p.reach(), p.a.Len-a)
	}
	limit := in.a.Len * p.width
	// A last tile that is shorter than a block starts early, and its first items stay in the stage.
	back := max(p.side-in.a.Len, 0)
	in.src, in.a.Len = unsafe.Add(in.src, -back*p.a.Src), in.a.Len+back
	if p.side == 1 && p.aliased() {
		in.a, in.b = in.b, in.a // along the source's rows, which are then read once
	}
	in.items(p, false)

	out := move{
		dst: m.dst, src: unsafe.Add(buf, back*p.width),
		a: Axis{m.a.Len * p.width, 1, 1}, b: Axis{m.b.Len, p.b.Dst, stride},
		dstAhead: m.dstAhead, next: m.next,
	}
	if p.dense() {
		limit *= m.b.Len
		out.a.Len, out.b.Len, out.dstAhead = limit, 1, limit
	}
	out.rows(p.vector, p.stream, a > 0, limit)
}
