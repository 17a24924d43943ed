package inplace

import (
	"slices"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/kernel/transpose"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/region"
)

// fragments lists what each panel of a regrouping has of each leaving box.
type fragments struct {
	panels  []cutPanel
	shapes  []shape
	places  [][]int // by round: where each of its boxes lies on the stage
	cursors []int   // the same, as a round goes on
	tables  int     // bytes
}

type cutPanel struct {
	first  int          // the byte of its first point
	rounds [][]fragment // shared with the panel before if that is cut alike, as a slab's are
}

// A fragment is packed right after the one before.
type fragment struct {
	from       int // bytes from the panel's first
	shape, box int32
}

// A shape is the packing kernel for all fragments of one size.
type shape struct {
	copy *transpose.Plan
	size int
}

// regroupByFragments makes panels of at most limit points, and tells s where the bytes then lie.
func (plan *Plan) regroupByFragments(p *Problem, limit int, s *simulation) {
	total, layer := p.Old.Len(), p.Old.Layer(limit)
	step := min(limit/layer*layer, total)
	f := &fragments{places: make([][]int, len(p.Rounds))}
	plan.fragments, plan.regroup = f, &regrouping{total * p.Width, step * p.Width, f.gather}
	for i, r := range p.Rounds {
		at := 0
		f.places[i] = make([]int, len(r.Leaving))
		for j, box := range r.Leaving {
			f.places[i][j], at = at, at+box.Len()*p.Width
		}
		f.tables += len(r.Leaving) * mem.Sizeof[int]()
	}

	known, positions := map[string]int32{}, make([]int, len(p.Rounds))
	var common region.Box
	var list []fragment
	for lo := 0; lo < total; lo += step {
		parts, at := p.Old.Range(lo, min(lo+step, total)), plan.regroup.place(lo/step)
		panel := cutPanel{p.Old.Offset(parts[0].Start) * p.Width, make([][]fragment, len(p.Rounds))}
		for i, r := range p.Rounds {
			share := run{at: at}
			list = list[:0]
			for j, box := range r.Leaving {
				for _, part := range parts {
					if common.SetIntersection(box, part); common.Len() > 0 {
						list = append(list, fragment{p.Old.Offset(common.Start)*p.Width - panel.first, f.shapeOf(p, common, known), int32(j)})
						share.size += common.Len() * p.Width
					}
				}
			}
			panel.rounds[i] = f.keep(list, i)
			s.add(share, i, positions[i])
			at, positions[i] = at+share.size, positions[i]+share.size
		}
		f.panels = append(f.panels, panel)
	}
	f.tables += len(f.shapes)*kernelBytes + len(f.panels)*len(p.Rounds)*mem.Sizeof[[]fragment]()
	s.freeFrom(total * p.Width)
}

// keep returns a lasting list like the one given, for a round of the next panel.
func (f *fragments) keep(list []fragment, round int) []fragment {
	if last := len(f.panels) - 1; last >= 0 && slices.Equal(list, f.panels[last].rounds[round]) {
		return f.panels[last].rounds[round]
	}
	list = slices.Clone(list)
	f.tables += cap(list) * mem.Sizeof[fragment]()
	return list
}

func (f *fragments) shapeOf(p *Problem, box region.Box, known map[string]int32) int32 {
	i, ok := known[string(mem.Bytes(box.Size))]
	if !ok {
		i = int32(len(f.shapes))
		known[string(mem.Bytes(box.Size))] = i
		f.shapes = append(f.shapes, shape{kernel(p.Level, p.Width, box, region.New(box, p.Old.Order).Strides, p.Old.Strides), box.Len() * p.Width})
	}
	return i
}

// kernelBytes is about the memory of a kernel's plan.
const kernelBytes = 256

// kernel plans the copy of a box between two sets of strides.
func kernel(level isa.Level, width int, box region.Box, to, from []int) *transpose.Plan {
	axes := make([]transpose.Axis, len(box.Size))
	for axis, n := range box.Size {
		axes[axis] = transpose.Axis{Len: n, Dst: to[axis] * width, Src: from[axis] * width}
	}
	return transpose.New(width, axes, transpose.Options{Level: level})
}

func (f *fragments) gather(panel int, to, buffer []byte) {
	from := buffer[f.panels[panel].first:]
	for _, list := range f.panels[panel].rounds {
		for _, x := range list {
			s := f.shapes[x.shape]
			s.copy.Copy(to, from[x.from:])
			to = to[s.size:]
		}
	}
}

// fill joins a round's fragments into boxes on the stage. A panel's part of a box follows that of the panel before.
func (f *fragments) fill(round int, r *reader) {
	f.cursors = append(f.cursors[:0], f.places[round]...)
	for _, panel := range f.panels {
		for _, x := range panel.rounds[round] {
			size := f.shapes[x.shape].size
			r.read(r.Stage[f.cursors[x.box]:][:size])
			f.cursors[x.box] += size
		}
	}
}
