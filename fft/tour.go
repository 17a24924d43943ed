package fft

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/riffle-go/riffle/grid"
	kernel "github.com/riffle-go/riffle/internal/kernel/fft"
)

// tour is the order in which the axes are transformed, and who holds what meanwhile. The inverse takes it backwards.
type tour struct {
	legs  []leg
	boxes []grid.Box // every rank's, at the end
}

// leg is the transform along one axis.
type leg struct {
	axis int
	lane int   // the axis along which lines share a vector; one past the last if there is no other
	size []int // this rank's box; the length along axis is that of the points
	most []int // the same, with the greatest length that any rank has on each axis

	// If trades is set, ranks trade before this leg, so that its axis is whole and the previous leg's is split instead.
	trades bool
	team   []member // this rank's, itself included; empty if it holds nothing
}

// member is a rank, and its share of each of the two axes in a trade while that axis is split.
type member struct {
	rank   int
	shares map[int]span
}

type span struct{ start, size int }

func boxesOf(l *grid.Layout) []grid.Box {
	boxes := make([]grid.Box, l.Comm().Size())
	for rank := range boxes {
		boxes[rank] = l.BoxOf(rank)
	}
	return boxes
}

// newTour returns nil unless an axis that may go first is whole, and the boxes line up so that each trade splits only one other.
func newTour(p problem, l *grid.Layout, fixedFirst bool) *tour {
	t := &tour{boxes: boxesOf(l)}
	axes, shape := p.axes(l.Order()), l.Shape()
	split := func(axis int) bool {
		return slices.ContainsFunc(t.boxes, func(b grid.Box) bool { return b.Len() > 0 && b.Size[axis] != shape[axis] })
	}
	if fixedFirst && split(axes[0]) {
		return nil
	}
	whole := slices.DeleteFunc(slices.Clone(axes), split)
	if len(whole) == 0 {
		return nil
	}
	if free := whole; len(whole) < len(axes) {
		if fixedFirst && len(whole) > 1 {
			free = whole[1:]
		}
		endWithEven(free, p.spectrumShape(), len(t.boxes))
	}
	axes = slices.Concat(whole, slices.DeleteFunc(axes, func(axis int) bool { return !split(axis) }))

	rank := l.Comm().Rank()
	for i, axis := range axes {
		g := leg{axis: axis, trades: split(axis)}
		if g.trades {
			var ok bool
			if g.team, ok = t.trade(axes[i-1], axis, shape, rank); !ok {
				return nil
			}
		}
		g.size, g.most = append(slices.Clone(t.boxes[rank].Size), 1), slices.Repeat([]int{1}, len(shape)+1)
		t.legs = append(t.legs, g)
		for _, b := range t.boxes {
			for other, n := range b.Size {
				g.most[other] = max(g.most[other], n)
			}
			if b.Size[axis] == shape[axis] {
				b.Size[axis] = p.lines[axis].Modes
			} else {
				b.Start[axis], b.Size[axis] = 0, 0
			}
		}
		shape[axis] = p.lines[axis].Modes
	}
	return t
}

// sharesEvenly reports whether a length can be split among some ranks with no rank waiting much for another.
func sharesEvenly(length, ranks int) bool { return length%ranks == 0 || length >= evenSlab*ranks }

// endWithEven moves the longest axis to the end, where a trade splits it, if the one that is there is too thin for that.
func endWithEven(axes, shape []int, ranks int) {
	last := len(axes) - 1
	longest := slices.MaxFunc(axes, func(a, b int) int { return shape[a] - shape[b] })
	if !sharesEvenly(shape[axes[last]], ranks) && shape[longest] > 2*shape[axes[last]] {
		i := slices.Index(axes, longest)
		copy(axes[i:], axes[i+1:])
		axes[last] = longest
	}
}

// settleOrder returns the order of the spectrum in memory, given that of the points.
func (t *tour) settleOrder(order []int) []int {
	if len(t.legs) == 1 {
		return order
	}
	// With the last axis fastest, the last leg writes one long run.
	last := t.legs[len(t.legs)-1]
	fastest := []int{last.lane, last.axis}
	if last.lane == len(order) {
		fastest = fastest[1:]
	} else if last.most[last.axis] < min(thinAxis, last.most[last.lane]) {
		slices.Reverse(fastest)
	}
	return append(slices.DeleteFunc(order, func(axis int) bool { return slices.Contains(fastest, axis) }), fastest...)
}

// trade makes one axis whole in every box, and splits another in its place, among each team of ranks
// whose boxes are the same on all other axes. It returns one rank's team.
func (t *tour) trade(splitting, joining int, shape []int, rank int) (team []member, ok bool) {
	teams := map[string][]int{}
	for r, b := range t.boxes {
		rest := slices.Concat(b.Start, b.Size)
		rest[joining], rest[len(shape)+joining] = 0, 0
		teams[fmt.Sprint(rest)] = append(teams[fmt.Sprint(rest)], r)
	}
	for _, ranks := range teams {
		slices.SortStableFunc(ranks, func(a, b int) int { return cmp.Compare(t.boxes[a].Start[joining], t.boxes[b].Start[joining]) })
		held, busy := 0, false
		for _, r := range ranks {
			held, busy = held+t.boxes[r].Size[joining], busy || t.boxes[r].Len() > 0
		}
		if busy && held != shape[joining] {
			return nil, false
		}
		own, start := busy && slices.Contains(ranks, rank), 0
		for i := 0; held > 0 && i < len(ranks); i++ {
			b := t.boxes[ranks[i]]
			share := span{start, (b.Size[splitting] + len(ranks) - 1 - i) / len(ranks)}
			if start += share.size; own {
				team = append(team, member{ranks[i], map[int]span{splitting: share, joining: {b.Start[joining], b.Size[joining]}}})
			}
			b.Start[splitting], b.Size[splitting], b.Start[joining], b.Size[joining] = share.start, share.size, 0, shape[joining]
		}
	}
	return team, true
}

// endsIn reports whether the tour ends with a layout's boxes.
func (t *tour) endsIn(l *grid.Layout) bool {
	return slices.EqualFunc(t.boxes, boxesOf(l), func(a, b grid.Box) bool {
		return a.Len()+b.Len() == 0 || slices.Equal(a.Start, b.Start) && slices.Equal(a.Size, b.Size)
	})
}

// startFor returns the layout from which a tour starts, which is l if that will do, and the tour.
func startFor(p problem, l *grid.Layout, isHalved bool) (start *grid.Layout, t *tour, err error) {
	first := p.axes(l.Order())[0]
	switch t = newTour(p, l, isHalved); {
	case t == nil:
		start, err = pencilsFor(l, first)
	case isHalved && fastestOf(l) != first && p.lines[first].Points >= thinAxis:
		// Real lines that lie side by side would be picked up a number at a time. A batch's members are best far apart.
		order := l.Order()
		rank := func(axis int) int {
			return map[kernel.Kind]int{kernel.Identity: -1, kernel.HalfFourier: 1}[p.lines[axis].Kind]
		}
		slices.SortStableFunc(order, func(a, b int) int { return rank(a) - rank(b) })
		start, err = grid.FromBox(l.Comm(), l.Shape(), l.Box(), grid.Order(order...))
	default:
		return l, t, nil
	}
	if err != nil {
		return nil, nil, err
	}
	return start, newTour(p, start, isHalved), nil
}

// pencilsFor returns a layout of l's array from which a tour can start along an axis: slabs if the ranks can share them evenly.
func pencilsFor(l *grid.Layout, axis int) (*grid.Layout, error) {
	shape, ranks := l.Shape(), l.Comm().Size()
	others := slices.DeleteFunc(l.Order(), func(other int) bool { return other == axis })
	whole := []int{axis}
	if len(others) > 0 && sharesEvenly(shape[others[0]], ranks) {
		whole = append(whole, others[1:]...)
	}
	return grid.New(l.Comm(), shape, grid.Whole(whole...), grid.Order(append(others, axis)...))
}
