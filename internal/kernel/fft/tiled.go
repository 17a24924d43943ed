package fft

import (
	"maps"
	"slices"
	"unsafe"
)

// tiled is the [Pass] that takes lines through the cache a tile at a time.
type tiled struct {
	kernels
	stages    []stage
	src, dst  end
	lines     int
	group     int // lines that one vector of the steps stands for
	laneBytes int // of that vector, for each of them
	batch     int // lines in a full tile
	room      int // where in the tile the odd butterflies may scribble
	size      int // of the tile, in bytes
	lookout   lookout

	halved *end // the one whose real lines are taken as complex ones of half the length, if any
	twos   Sheet
	piece  [1]Piece
}

func newTiled(l Line, o Options) *tiled {
	p := &tiled{kernels: kernelsFor(o.Level, o.Float), lines: o.Lines}
	halved := l.Kind == HalfFourier && l.Points%2 == 0 && o.Contiguous
	steps := (&program{level: o.Level, radices: slices.Sorted(maps.Keys(p.butterflies))[1:]}).compose(l, halved)
	p.shapeEnds(l, o, halved)

	height := max(p.src.points*p.src.spread, p.dst.points*p.dst.spread)
	for _, s := range steps {
		height = max(height, len(s.to))
	}
	budget := tileBytes
	if slices.ContainsFunc(steps, func(s step) bool { return s.radix == mixing }) {
		budget = mixingTileBytes
	}
	width := rowBytes(budget/max(1, height-1), ceilDiv(o.Lines, p.group)*p.vector)
	p.batch, p.laneBytes = width/p.vector*p.group, p.vector/p.group
	p.lookout = lookout{lines: p.lines, batch: p.batch, tiles: ceilDiv(p.lines, p.batch), width: width}
	// In one half, a butterfly's rows lie far apart, and must not all fall into one cache set.
	if o.Turning && len(steps[0].to)/max(1, steps[0].radix)*width%cacheWay != 0 {
		keepToOneHalf(steps)
	}
	p.src.rows, p.dst.rows = steps[0].from, steps[len(steps)-1].to
	p.layOut(steps, o.Float, width, height)
	return p
}

// shapeEnds says how lines become lanes.
func (p *tiled) shapeEnds(l Line, o Options, halved bool) {
	points, modes := &p.src, &p.dst
	if l.Inverse {
		points, modes = modes, points
	}
	*points = end{item: 2 * o.Float, vector: p.vector, spread: 1, copyRows: p.copyRows}
	if o.Real {
		points.item, points.mixes = o.Float, o.Lines%2 == 1
	}
	*modes = *points
	switch points.points, modes.points = l.Points, l.Modes; {
	case halved:
		p.halved, points.points = points, l.Points/2
	case l.Kind == HalfFourier:
		points.item, points.paired, modes.spread, modes.mixes = o.Float, true, 2, true
	}
	p.src.turn, p.dst.turn, p.dst.writing = p.gather[p.src.item], p.scatter[p.dst.item], true

	apart := o.Independent || o.Lines == 1
	if p.group = p.vector / points.item; apart && points.item == o.Float {
		p.src.twice, p.dst.twice, p.group = true, true, p.group/2
	}
	if apart && l.Kind == HalfFourier && l.Inverse {
		if p.src.realRows = []int{0}; 2*(l.Modes-1) == l.Points {
			p.src.realRows = append(p.src.realRows, l.Modes-1)
		}
	}
}

// inTwos returns a sheet of contiguous real lines as one of complex lines.
func (p *tiled) inTwos(s *Sheet) *Sheet {
	p.twos, p.piece[0] = *s, s.Pieces[0]
	p.twos.Pieces, p.piece[0].Points, p.piece[0].Step = p.piece[:], p.piece[0].Points/2, 2*p.piece[0].Step
	return &p.twos
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func (p *tiled) Run(dst, src *Sheet, t *Tile) {
	tile := unsafe.Pointer(&grown(&t.bytes, p.size)[0])
	switch p.halved {
	case &p.src:
		src = p.inTwos(src)
	case &p.dst:
		dst = p.inTwos(dst)
	}
	srcChanged, dstChanged := p.src.bind(src, p.lines), p.dst.bind(dst, p.lines)
	var watched *Sheet
	switch {
	case src.Prefetch:
		if watched = src; srcChanged {
			p.lookout.aim(&p.src, p.stages)
		}
	case dst.Prefetch:
		if watched = dst; dstChanged {
			p.lookout.aim(&p.dst, p.stages)
		}
	}
	srcReach, dstReach := p.src.reach(src, p.lines), p.dst.reach(dst, p.lines)

	for first := 0; first < p.lines; {
		lines := min(p.batch, p.lines-first)
		lanes := (lines + p.group - 1) &^ (p.group - 1)
		if last := first + lanes; lanes > p.group && (srcReach > 0 && last > srcReach || dstReach > 0 && last > dstReach) {
			lanes -= p.group // only the ragged group need go by way of the tile
			lines = lanes
		}
		j := job{tile: tile, width: lanes * p.laneBytes, ahead: uintptr(tile)}
		if watched != nil {
			j.ahead = p.lookout.ahead(watched, first)
		}
		if watched == dst {
			j.flags = claiming
		}
		if first+lanes <= srcReach {
			j.src = src.Pieces[0].at(first)
		} else {
			p.src.move(src, tile, first, lines, lanes)
			for _, row := range p.src.realRows {
				p.src.clearImaginary(t.bytes, row)
			}
		}
		if first+lanes <= dstReach {
			j.dst, j.stream = dst.Pieces[0].at(first), p.dst.streams(dst)
		}
		if p.transform(&j); j.dst == nil {
			p.dst.move(dst, tile, first, lines, lanes)
		}
		first += lines
	}
	p.piece[0].Data = nil
}
