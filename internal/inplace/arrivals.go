package inplace

import (
	"slices"

	"github.com/riffle-go/riffle/internal/kernel/transpose"
	"github.com/riffle-go/riffle/internal/region"
)

// A panel is a box of the new array whose points are consecutive. Until the last round is over, its arrivals lie by round,
// and within a round by box, in the room that it would have if there were no padding.
type panel struct {
	staged region.Region // as it lies on the stage, in the old order
	starts []int         // the byte of the buffer at which each round's arrivals start, and the last ends
	settle *transpose.Plan
}

// planArrivals cuts the new array into panels, and returns what each round writes.
func (l *Lean) planArrivals() *Problem {
	m := &l.move
	total, limit := m.New.Len(), l.Out+l.In
	layer := m.New.Layer(limit)
	for lo, step := 0, limit/layer*layer; lo < total; lo += step {
		for _, box := range m.New.Range(lo, min(lo+step, total)) {
			staged := region.New(box, m.Old.Order)
			l.panels = append(l.panels, panel{staged, make([]int, m.Rounds+1), kernel(m.Level, m.Width, box, m.New.Strides, staged.Strides)})
		}
	}
	problem, at := &Problem{Width: m.Width, Rounds: make([]Round, m.Rounds)}, 0
	for i := range l.panels {
		p, sizes := &l.panels[i], make([]int, m.Rounds)
		l.arrivals(p, func(round, lo, hi int) { sizes[round] += hi - lo })
		for round, size := range sizes {
			r := &problem.Rounds[round]
			r.Written = append(r.Written, Span{at, at + size})
			p.starts[round], p.starts[round+1], at = at*m.Width, (at+size)*m.Width, at+size
		}
	}
	return problem
}

// arrivals sets the walk to what a panel has of each arriving box in turn, and calls f with each round's points of that.
func (l *Lean) arrivals(p *panel, f func(round, lo, hi int)) {
	w := &l.walk
	for _, box := range l.move.Arriving {
		w.box.SetIntersection(box, p.staged.Box)
		w.in(&p.staged)
		for round, lo, points, all := 0, 0, box.Len(), w.box.Len(); lo < all; round++ {
			_, end := Share(points, round, l.move.Rounds)
			locate(l.to, box, w.order, end)
			if hi := w.before(l.to); lo < hi {
				f(round, lo, hi)
				lo = hi
			}
		}
	}
}

// Unpack deals a round's arrivals to their panels. After the last round it puts each panel in order.
func (l *Lean) Unpack(round int, m Memory) {
	for i := range l.panels {
		l.cursors[i] = m.Buffer[l.panels[i].starts[round]:]
	}
	w, at := &l.walk, 0
	_, in := l.Stages(m)
	for _, box := range l.move.Arriving {
		points := 1
		for _, axis := range slices.Backward(w.order) {
			l.strides[axis], points = points, points*box.Size[axis]
		}
		first, end := Share(points, round, l.move.Rounds)
		locate(l.from, box, w.order, first)
		locate(l.to, box, w.order, end)
		// Only the share of the box is there.
		staged := region.Region{Box: box, Strides: l.strides, First: at - first}
		for i := range l.panels {
			w.box.SetIntersection(box, l.panels[i].staged.Box)
			if lo, hi := w.before(l.from), w.before(l.to); lo < hi {
				w.in(&staged)
				l.cursors[i] = w.copy(l.cursors[i], in, lo, hi, packing)
			}
		}
		at += end - first
	}
	if round == l.move.Rounds-1 {
		l.settle(m)
	}
	clear(l.cursors) // they would keep the caller's slice alive
}

// settle starts with the last panel, since padding moves each further up the buffer.
func (l *Lean) settle(m Memory) {
	for i := len(l.panels) - 1; i >= 0; i-- {
		p := &l.panels[i]
		for round := range l.move.Rounds {
			l.cursors[round] = m.Buffer[p.starts[round]:]
		}
		l.arrivals(p, func(round, lo, hi int) { l.cursors[round] = l.walk.copy(l.cursors[round], m.Stage, lo, hi, unpacking) })
		p.settle.Copy(m.Buffer[l.move.New.Offset(p.staged.Start)*l.move.Width:], m.Stage)
	}
}
