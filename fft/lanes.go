package fft

import (
	"math"
	"slices"

	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/mem"
)

// junction returns the fastest axis of the array between two legs. It is best a lane, along which a leg needs no transposing.
func junction(writer, reader leg) int {
	if writer.lane < len(writer.most)-1 && (writer.lane == reader.lane || writer.lane == reader.axis) {
		return writer.lane
	}
	return writer.axis
}

// fastestOf passes over axes of length 1.
func fastestOf(l *grid.Layout) int {
	order, shape := l.Order(), l.Shape()
	for _, axis := range slices.Backward(order) {
		if shape[axis] > 1 {
			return axis
		}
	}
	return order[len(order)-1]
}

// chooseLanes gives the legs the lanes that cost least in all, the same on every rank.
// It reports whether the last leg is to write the spectrum's layout, which may be nil, itself.
func (p *planner) chooseLanes(t *tour, points, spectrum *grid.Layout) (direct bool) {
	type path struct {
		legs []leg
		cost int
	}
	none := len(p.lines)
	lanes := append(points.Order(), none)
	slices.Reverse(lanes[:none])
	cheapest := func(paths []path, extra func(last leg) int) path {
		best := path{cost: math.MaxInt}
		for _, way := range paths {
			if cost := way.cost + extra(way.legs[len(way.legs)-1]); cost < best.cost {
				best = path{way.legs, cost}
			}
		}
		return best
	}
	var paths []path // the best so far that ends with each lane
	for i, g := range t.legs {
		var longer []path
		for _, g.lane = range lanes {
			if g.lane == g.axis || g.lane != none && g.most[g.lane] == 1 {
				continue
			}
			best := path{cost: p.accessCost(g, fastestOf(points))}
			if i > 0 {
				best = cheapest(paths, func(last leg) int { return p.junctionCost(last, g) })
			}
			longer = append(longer, path{append(slices.Clip(best.legs), g), best.cost + p.legCost(g)})
		}
		paths = longer
	}

	direct = spectrum != nil && t.endsIn(spectrum)
	t.legs = cheapest(paths, func(last leg) int {
		if direct {
			return p.accessCost(last, fastestOf(spectrum))
		}
		return 0
	}).legs
	last := t.legs[len(t.legs)-1]
	return direct && (fastestOf(spectrum) == last.axis || fastestOf(spectrum) == last.lane)
}

// wasting returns a cost as it is when some length is rounded up to whole vectors.
func (p *planner) wasting(cost, length int) int {
	return cost * mem.RoundUp(length, cacheLine/p.item) / length
}

func (p *planner) isFolded(g leg) bool { return g.most[g.lane] == 1 && p.lines[g.axis].IsLong() }

func (p *planner) legCost(g leg) int {
	points, lines := g.most[g.axis], g.most[g.lane]
	switch {
	case p.isFolded(g):
		return foldedCost + 4*sheetCost/points
	case points > spilledLine:
		return p.wasting(spilledCost, lines)
	}
	return p.wasting(fullCost, lines) + sheetCost/(points*lines)
}

// accessCost is that of reading or writing an array with some fastest axis.
func (p *planner) accessCost(g leg, fastest int) int {
	switch {
	case fastest == g.lane, fastest == g.axis && p.isFolded(g):
		return 0
	case fastest == g.axis:
		return p.wasting(p.wasting(turnCost, g.most[g.axis]), g.most[g.lane])
	}
	return stridedCost
}

func (p *planner) junctionCost(writer, reader leg) int {
	fastest, axes, bytes := junction(writer, reader), spanned([]hop{{leg: writer}, {leg: reader}}), p.item
	cost := p.accessCost(writer, fastest) + p.accessCost(reader, fastest)
	for _, axis := range axes {
		bytes *= reader.most[axis]
	}
	if reader.trades || bytes > blockLimit(len(axes)) {
		cost += sweepCost
	}
	return cost
}
