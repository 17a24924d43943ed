package grid

import (
	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/mem"
)

// Limits make a small array behave as a large one.
type Limits struct {
	Scale int  // sizes the stage, and so the rounds
	Bound int  // 0 for the usual one
	Lean  bool // rules the direct passages out
}

// NewInPlaceWithin is NewInPlace with other limits.
func NewInPlaceWithin[T any](l Limits, to, from *Layout, options ...riffle.Option) (*InPlace[T], error) {
	if l.Bound == 0 {
		l.Bound = leastBound
	}
	return newInPlace[T](limits{l.Scale, l.Bound, l.Lean}, to, from, options)
}

// Need returns the bytes that the plan reckons to take, and those of its block of scratch memory. It is collective.
func (p *InPlace[T]) Need(to, from *Layout) (all, block int, err error) {
	width := mem.Sizeof[T]()
	b, err := agreeOnBudget(limits{leastScale: leastBound, leastBound: leastBound}, to, from, width, p.Stats().Method)
	if all = b.need(width, p.forward, p.reverse); err == nil && p.IsLean() {
		all, err = b.fitLean(p.comm, width, p.forward, p.reverse)
	}
	for _, way := range []passage{p.forward, p.reverse} {
		stage, spare, _ := way.memory()
		block = max(block, (stage+spare)/16*17)
	}
	return all, block, err
}

func (p *InPlace[T]) IsLean() bool {
	_, lean := p.forward.(*leanPassage)
	return lean
}
