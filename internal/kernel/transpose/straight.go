package transpose

import "unsafe"

// A straight plan copies runs that are contiguous on both sides, with one call of a kernel for two axes.
// It needs no tiles, whose bookkeeping would cost as much as the copy of a small face.

// chooseAhead sets how far beyond each run a straight plan prefetches: whole steps, so as to stay in the box.
func (p *Plan) chooseAhead() {
	step, bytes := p.b, p.a.Len
	switch {
	case bytes > 4*runsAhead || step.Len == 1:
		step, bytes = p.a, 1
	case len(p.outer) > 0 && bytes*step.Len < 4*runsAhead:
		step, bytes = p.outer[0], bytes*step.Len
	}
	n := (runsAhead + bytes - 1) / bytes
	p.ahead = Axis{Dst: n * step.Dst, Src: n * step.Src}
}

// runStraight copies the runs of the first depth outer axes.
func (p *Plan) runStraight(depth int, dst, src unsafe.Pointer) {
	switch {
	case p.vector > 0 && depth <= 1:
		planes, _ := takeFirst(p.outer)
		p.vectorRuns((*byte)(dst), (*byte)(src), planes)
	case depth == 0:
		copyWide(dst, src, p.a.Len, p.b)
	default:
		x := p.outer[depth-1]
		for i := range x.Len {
			p.runStraight(depth-1, unsafe.Add(dst, i*x.Dst), unsafe.Add(src, i*x.Src))
		}
	}
}

// Straight reports whether the box is made of long runs, which [Plan.Combine] needs.
func (p *Plan) Straight() bool { return p.straight }

// Combine is [Plan.Copy], except that it calls f(to, to, from) in place of each run's copy.
func (p *Plan) Combine(dst, src []byte, f func(dst, a, b []byte)) {
	p.combine(len(p.outer), dst, src, f)
}

func (p *Plan) combine(depth int, dst, src []byte, f func(dst, a, b []byte)) {
	if depth == 0 {
		for i := range p.b.Len {
			to := dst[i*p.b.Dst:][:p.a.Len]
			f(to, to, src[i*p.b.Src:][:p.a.Len])
		}
		return
	}
	x := p.outer[depth-1]
	for i := range x.Len {
		p.combine(depth-1, dst[i*x.Dst:], src[i*x.Src:], f)
	}
}
