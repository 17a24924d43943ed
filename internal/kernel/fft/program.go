package fft

import (
	"slices"

	"github.com/riffle-go/riffle/internal/kernel/isa"
)

// term is a row of the tile times a weight that has yet to be applied. The zero term is zero.
type term struct {
	row    int
	weight complex128
}

func (t term) times(w complex128) term { return term{t.row, t.weight * w} }

// rows returns the first n rows as they are.
func rows(n int) []term {
	x := make([]term, n)
	for i := range x {
		x[i] = term{i, 1}
	}
	return x
}

// blend is a term plus some multiple of its row's conjugate.
type blend struct {
	term
	conjugate complex128
}

// mixing is the radix of a step that makes each row from two blends.
const mixing = 0

// step is one sweep over the tile. The tile has two halves: a step stays in the one it reads, or crosses to the other.
type step struct {
	radix    int
	from, to []int // rows
	// For butterflies, one for each row read, or nil for all ones. For mixing, two: its own and its conjugate's.
	weights []complex128
	crosses bool
}

// program is a transform in the making. Its methods take terms of the rows that the latest step wrote.
type program struct {
	level   isa.Level
	radices []int // those that have kernels of their own
	steps   []step
}

// butterflies appends a step that transforms each radix terms in turn, into the other half.
func (p *program) butterflies(radix int, x []term) {
	s := step{radix: radix, from: make([]int, len(x)), to: make([]int, len(x)), crosses: true}
	if slices.ContainsFunc(x, func(t term) bool { return t.weight != 1 }) {
		s.weights = make([]complex128, len(x))
	}
	for i, t := range x {
		if s.from[i], s.to[i] = t.row, i; s.weights != nil {
			s.weights[i] = t.weight
		}
	}
	p.steps = append(p.steps, s)
}

// mix appends a step that makes n rows, each the sum of two blends.
func (p *program) mix(n int, parts func(i int) (x, y blend)) []term {
	s := step{radix: mixing, crosses: true}
	for i := range n {
		x, y := parts(i)
		s.from, s.to = append(s.from, x.row, y.row), append(s.to, i)
		s.weights = append(s.weights, x.weight, x.conjugate, y.weight, y.conjugate)
	}
	p.steps = append(p.steps, s)
	return rows(n)
}

// finish makes the last step write the result's terms to rows 0, 1, 2 and so on.
func (p *program) finish(result []term, scale float64) {
	if !p.canAbsorb(result) {
		p.butterflies(1, result)
		result = rows(len(result))
	}
	places := make([]int, len(result))
	for i, t := range result {
		places[t.row] = i
	}
	s := &p.steps[len(p.steps)-1]
	if s.weights == nil && (scale != 1 || result[0].weight != 1) {
		s.weights = slices.Repeat([]complex128{1}, len(s.from))
	}
	share := len(s.weights) / len(s.to)
	for i, row := range s.to {
		s.to[i] = places[row]
		s.crosses = s.crosses || s.to[i] != row
		for j := range share {
			s.weights[i*share+j] *= result[places[row]].weight * complex(scale, 0)
		}
	}
}

// canAbsorb reports whether the result is all that the last step writes, with weights that its own can take in.
func (p *program) canAbsorb(result []term) bool {
	if len(p.steps) == 0 {
		return false
	}
	last := p.steps[len(p.steps)-1]
	uneven := slices.ContainsFunc(result, func(t term) bool { return t.weight != result[0].weight })
	return len(result) == len(last.to) && (last.radix == mixing || !uneven)
}

// keepToOneHalf has the first step write the rows that it reads, if it reads each once. Where the last step writes
// the array itself, the tile then takes half as much of the cache.
func keepToOneHalf(steps []step) {
	first := &steps[0]
	if len(steps) == 1 || first.radix == mixing || len(slices.Compact(slices.Sorted(slices.Values(first.from)))) < len(first.from) {
		return
	}
	moved := first.from // where each of its rows now goes
	move := func(rows []int) {
		for i, row := range rows {
			rows[i] = moved[row]
		}
	}
	first.to, first.crosses = slices.Clone(moved), false
	for i := 1; ; i++ {
		s := &steps[i]
		if move(s.from); s.crosses || i == len(steps)-1 {
			s.crosses = true
			return
		}
		move(s.to)
	}
}
