package fft

import (
	"slices"

	"github.com/riffle-go/riffle/internal/engine"
	kernel "github.com/riffle-go/riffle/internal/kernel/fft"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// planner turns a tour into stages, one direction at a time.
type planner struct {
	problem
	comm     *world.Comm
	settings engine.Settings
	common   []engine.Option // the options that gave them
	options  kernel.Options
	item     int // bytes in a value of the spectrum, and of every array on the way there
	shared   *workspace

	work   int // the largest of those arrays, in bytes
	movers []mover
}

// hop is a leg in one direction.
type hop struct {
	leg
	line    kernel.Line
	in, out int // values in a line
}

// hops returns a tour's legs in a direction's order, each with the trade that comes before it in that direction.
func (p *planner) hops(t *tour, inverse bool) (hops []hop) {
	for i, g := range t.legs {
		h := hop{leg: g, line: p.lines[g.axis]}
		if h.in, h.out, h.line.Inverse = h.line.Points, h.line.Modes, inverse; inverse {
			next := t.legs[(i+1)%len(t.legs)] // the first has no trade
			h.in, h.out, h.trades, h.team = h.out, h.in, next.trades, next.team
		}
		hops = append(hops, h)
	}
	if hops[0].line.Scale = p.scale(inverse); inverse {
		slices.Reverse(hops)
	}
	return hops
}

func (h hop) empty() bool { return slices.Contains(h.size, 0) }

// written returns the array that h writes for the next hop, with some lengths along their two axes.
func (p *planner) written(h, next hop, length, nextLength int) array {
	size := slices.Clone(h.size)
	size[h.axis], size[next.axis] = length, nextLength
	return workArray(size, h.leg, next.leg, p.item)
}

// targets returns the arrays that h writes for the next hop, one after another: one for each rank that reads a share.
func (p *planner) targets(h, next hop) (parts []part) {
	if !next.trades {
		return []part{{array: p.written(h, next, h.out, next.size[next.axis]), points: h.out}}
	}
	start := 0
	for _, m := range next.team {
		if points := m.shares[h.axis].size; points > 0 {
			to := part{array: p.written(h, next, points, h.size[next.axis]), rank: m.rank, points: points}
			to.origin, start = start, start+mem.RoundUp(to.bytes, cacheLine)
			parts = append(parts, to)
		}
	}
	return parts
}

// stages plans one direction between two arrays. It is collective.
func (p *planner) stages(hops []hop, verb world.Verb, dst, src array) (stages []stage, err error) {
	sources := []part{{array: src, points: hops[0].in}}
	for i, n := 0, 0; i < len(hops); i += n {
		for n = 1; i+n < len(hops) && p.fusible(hops[i:i+n+1]); {
			n++
		}
		last := hops[i+n-1]
		s := &sweep{shared: p.shared, sources: slices.Clone(sources), targets: []part{{array: dst, points: last.out}}}
		if i+n < len(hops) {
			s.targets = p.targets(last, hops[i+n])
			p.work = max(p.work, s.targetBytes())
		}
		next := localStage(s)
		if hops[i].trades {
			if next, err = p.tradeStage(s, hops[i-1], hops[i], verb); err != nil {
				return nil, err
			}
		} else {
			s.sources[0].points = hops[i].in
		}
		if !hops[i].empty() {
			p.addPasses(s, hops[i:i+n])
		}
		stages, sources = append(stages, next), s.targets
	}
	return stages, nil
}

// spanned returns the axes of some hops' sheets.
func spanned(hops []hop) (axes []int) {
	for _, h := range hops {
		axes = append(axes, h.axis, h.lane)
	}
	slices.Sort(axes)
	return slices.Compact(axes)
}

// block returns the array after one of some hops that share a sweep.
func (p *planner) block(hops []hop, i int) array {
	size := slices.Repeat([]int{1}, len(hops[i].size))
	for _, axis := range spanned(hops) {
		size[axis] = hops[i].size[axis]
	}
	size[hops[i].axis] = hops[i].out
	return workArray(size, hops[i].leg, hops[i+1].leg, p.item)
}

func (p *planner) fusible(hops []hop) bool {
	for i, next := range hops[1:] {
		if next.trades || p.block(hops, i).bytes > blockLimit(len(spanned(hops))) {
			return false
		}
	}
	return true
}

// addPasses completes a sweep that has its sources and its targets.
func (p *planner) addPasses(s *sweep, hops []hop) {
	inner, from := spanned(hops), s.sources
	for i, h := range hops {
		to := s.targets
		if i < len(hops)-1 {
			to = []part{{array: p.block(hops, i), points: h.out}}
			if block := &p.shared.blocks[i%2]; len(*block) < to[0].bytes {
				*block = mem.Aligned(to[0].bytes)
			}
		}
		options, points := p.options, from[0]
		if h.line.Inverse {
			points = to[0]
		}
		options.Lines, options.Contiguous = h.size[h.lane], points.strides[h.axis] == options.Float
		options.Turning = to[0].strides[h.lane] == p.item && from[0].strides[h.lane] > p.item
		options.Independent = h.lane < len(p.lines) && p.lines[h.lane].Kind == kernel.Identity
		next := newPass(kernel.NewPass(h.line, options), h.leg, to, from, inner, s.outerLoops(hops[0].size, inner))
		next.in.Prefetch = i == 0 || from[0].bytes > nearBlock
		if s.passes = append(s.passes, next); i < len(hops)-1 {
			from = []part{{array: to[0].array, points: hops[i+1].in}}
		}
	}
	out := &s.passes[len(hops)-1].out
	out.Stream = s.targetBytes()*p.comm.CacheSharers() >= mem.LargeFootprint
	out.Prefetch = !out.Stream
}
