package fft

import (
	"slices"
	"unsafe"

	"github.com/riffle-go/riffle/internal/mem"
)

// stage is a step in the form that its kernel takes.
type stage struct {
	radix, count     int
	kernel           butterflyKernel // nil for mixing and for other odd radices
	to, from         []int           // bytes into the tile
	weights, circle  *byte
	next             []int // its share of the prefetches
	flags            int
	dstStep, srcStep int
}

// job is one tile's way through the stages.
type job struct {
	tile     unsafe.Pointer
	dst, src unsafe.Pointer // the arrays, where the outermost stages work on them directly
	width    int
	ahead    uintptr
	flags    int // more for every stage
	stream   bool
}

// layOut turns steps into stages, for a tile whose halves have height rows of pitch bytes.
func (p *tiled) layOut(steps []step, float, pitch, height int) {
	halves := [2]int{0, mem.RoundUp(height*pitch, cacheLine) + halfSkew}
	p.room = 2 * halves[1]
	p.size = p.room + max(maxOddRadix*p.vector, p.vector/p.src.item*p.src.spread*pitch, p.vector/p.dst.item*p.dst.spread*pitch) // a shortKernel may overshoot
	offsets := func(rows []int, half, spread int) []int {
		table := make([]int, len(rows))
		for i, row := range rows {
			table[i] = halves[half] + row/spread*spread*pitch + row%spread*p.vector
		}
		return table
	}
	half := 0
	for i, s := range steps {
		srcSpread, dstSpread := 1, 1
		if i == 0 {
			srcSpread = p.src.spread
		}
		if i == len(steps)-1 {
			dstSpread = p.dst.spread
		}
		g := stage{radix: s.radix, count: len(s.to) / max(s.radix, 1), kernel: p.butterflies[s.radix]}
		g.dstStep, g.srcStep = dstSpread*p.vector, srcSpread*p.vector
		if g.from = g.table(nil, offsets(s.from, half, srcSpread), s.radix); s.crosses {
			half = 1 - half
		}
		g.to = g.table(nil, offsets(s.to, half, dstSpread), s.radix)
		if s.radix == mixing {
			s.weights = partWeights(s.weights)
		} else if g.kernel == nil {
			g.circle = rounded(oddCircle(s.radix), float)
		}
		g.weights, g.flags = rounded(s.weights, float), s.flags()
		g.next = g.table(nil, make([]int, g.count*g.prefetches()), g.prefetches())
		p.stages = append(p.stages, g)
	}
	p.src.stage, p.dst.stage = &p.stages[0], &p.stages[len(p.stages)-1]
	p.src.pitch, p.dst.pitch, p.dst.half = p.src.spread*pitch, p.dst.spread*pitch, halves[half]
}

// prefetches returns how many rows each of its butterflies prefetches.
func (g *stage) prefetches() int { return max(1, (g.radix+1)/2) }

// table puts offsets, n for each butterfly, in the form that the stage's kernel takes. It may use old's memory.
func (g *stage) table(old, offsets []int, n int) []int {
	if g.kernel == nil {
		return append(old[:0], offsets...)
	}
	return withStrides(slices.Grow(old[:0], len(offsets)+g.count), offsets, n)
}

func (s *step) flags() (flags int) {
	for i := 0; i < len(s.weights); i += max(s.radix, 1) {
		if flags |= weighted; s.weights[i] != 1 {
			return weighted | firstWeighted
		}
	}
	return flags
}

// partWeights turns the weights of rows and of their conjugates into those that a mixKernel takes.
func partWeights(weights []complex128) []complex128 {
	parts := make([]complex128, len(weights))
	for i := 0; i < len(parts); i += 2 {
		w, c := weights[i], weights[i+1]
		parts[i], parts[i+1] = complex(real(w)+real(c), real(w)-real(c)), complex(imag(c)-imag(w), imag(c)+imag(w))
	}
	return parts
}

// rounded returns numbers in a precision, or nil if there are none.
func rounded(numbers []complex128, float int) *byte {
	switch {
	case numbers == nil:
		return nil
	case float == 8:
		return &mem.Bytes(numbers)[0]
	}
	single := make([]complex64, len(numbers))
	for i, z := range numbers {
		single[i] = complex64(z)
	}
	return &mem.Bytes(single)[0]
}

func (p *tiled) transform(j *job) {
	for i := range p.stages {
		g := &p.stages[i]
		dst, src, to, from, flags := (*byte)(j.tile), (*byte)(j.tile), &g.to[0], &g.from[0], g.flags|j.flags
		if i == 0 && j.src != nil {
			src, from = (*byte)(j.src), &p.src.direct[0]
		}
		if i == len(p.stages)-1 && j.dst != nil {
			if dst, to = (*byte)(j.dst), &p.dst.direct[0]; j.stream {
				flags |= streaming
			}
		}
		switch next := &g.next[0]; {
		case g.kernel != nil:
			g.kernel(dst, src, to, from, g.weights, g.count, j.width, j.ahead, next, flags)
		case g.radix == mixing:
			p.mix(dst, src, to, from, g.weights, g.count, j.width, j.ahead, next, flags, g.dstStep, g.srcStep)
		default:
			p.odd(dst, src, to, from, g.weights, g.count, j.width, j.ahead, next, flags, g.radix, g.circle, (*byte)(unsafe.Add(j.tile, p.room)))
		}
	}
}
