package fft

import (
	"cmp"
	"slices"

	kernel "github.com/riffle-go/riffle/internal/kernel/fft"
)

// pass takes a leg through its sheets.
type pass struct {
	kernel  kernel.Pass
	in, out port
	loops   []loop // from the innermost
	inner   int    // how many of them stay within a block
}

type loop struct{ axis, count, index int }

// port is where a pass is in the arrays that it reads, or in those that it writes.
type port struct {
	kernel.Sheet
	parts   []part
	offsets []int   // by part
	jumps   [][]int // by part: how its offset changes when a loop moves on, and at the end of all
}

// loopsOver returns those of some axes, with the shortest stride innermost.
func loopsOver(size []int, includes func(axis int) bool, to, from array) (loops []loop) {
	for axis, n := range slices.Backward(size) {
		if n > 1 && includes(axis) {
			loops = append(loops, loop{axis: axis, count: n})
		}
	}
	stride := func(l loop) int { return min(to.strides[l.axis], from.strides[l.axis]) }
	slices.SortStableFunc(loops, func(a, b loop) int { return cmp.Compare(stride(a), stride(b)) })
	return loops
}

func newPass(k kernel.Pass, g leg, to, from []part, blockAxes []int, outer []loop) *pass {
	inner := loopsOver(g.size, func(axis int) bool {
		return axis != g.axis && axis != g.lane && slices.Contains(blockAxes, axis)
	}, to[0].array, from[0].array)
	loops := slices.Concat(inner, outer)
	return &pass{kernel: k, in: newPort(g, from, loops), out: newPort(g, to, loops), loops: loops, inner: len(inner)}
}

func newPort(g leg, parts []part, loops []loop) port {
	p := port{parts: parts}
	p.Room = parts[0].roomAlong(g.lane)
	for _, a := range parts {
		var jumps []int
		back := 0
		for _, l := range loops {
			jumps = append(jumps, back+a.strides[l.axis])
			back -= (l.count - 1) * a.strides[l.axis]
		}
		p.Pieces = append(p.Pieces, kernel.Piece{Points: a.points, Step: a.strides[g.axis], Lane: a.strides[g.lane]})
		p.offsets, p.jumps = append(p.offsets, a.origin), append(p.jumps, append(jumps, back))
	}
	return p
}

// runBlock transforms the sheets of the next block. After the last one it is back at the start, and returns false.
func (p *pass) runBlock(tile *kernel.Tile) (more bool) {
	for {
		moved := 0
		for ; moved < len(p.loops); moved++ {
			l := &p.loops[moved]
			if l.index++; l.index < l.count {
				break
			}
			l.index = 0
		}
		if p.kernel.Run(p.out.next(moved), p.in.next(moved), tile); moved >= p.inner {
			return moved < len(p.loops)
		}
	}
}

// next returns the current sheet, and moves on as a loop has.
func (p *port) next(moved int) *kernel.Sheet {
	for i := range p.parts {
		p.Pieces[i].Data = p.parts[i].data[p.offsets[i]:]
		p.offsets[i] += p.jumps[i][moved]
	}
	p.Next = p.jumps[0][moved]
	return &p.Sheet
}

func (p *port) forget() {
	for i := range p.parts {
		p.parts[i].data, p.Pieces[i].Data = nil, nil
	}
}
