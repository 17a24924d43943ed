package grid

import (
	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// Transpose is a plan that moves an array of T from one layout to another, and back.
//
// Its methods that move data are collective, and allocate nothing when repeated. They take any slices at least as
// long as their layouts' Len, and leave the source, and the destination's ghosts, as they are.
// No destination may overlap a source or another destination.
// Slices from [riffle.Alloc] are the fastest.
type Transpose[T any] struct{ plan *engine.Plan }

// NewTranspose plans the move between two layouts of one shape on one Comm. T may be any type that holds
// no pointers. It is collective, and all ranks pass the same type, layouts and options.
func NewTranspose[T any](to, from *Layout, options ...riffle.Option) (*Transpose[T], error) {
	if from != nil {
		defer engine.SetUp(from.comm, world.TransposeNew, options).End()
	}
	settings, err := agreeOnMove[T](world.TransposeNew, to, from, options)
	if err != nil {
		return nil, err
	}
	plan, err := planMove[T](world.TransposeNew, to, from, settings)
	if err == nil {
		err = plan.Tune(world.TransposeNew)
	}
	if err != nil {
		return nil, err
	}
	return &Transpose[T]{plan}, nil
}

// planMove plans a move that the ranks have just agreed on.
func planMove[T any](verb world.Verb, to, from *Layout, s engine.Settings) (*engine.Plan, error) {
	return engine.NewPlan(from.comm, verb, s, from.side(to, mem.Sizeof[T]()), to.side(from, mem.Sizeof[T]()))
}

// side returns what this rank's box in l has in common with each rank's box in another layout.
func (l *Layout) side(other *Layout, width int) engine.Side {
	side := engine.Side{Len: l.Len()}
	for _, peer := range other.parts.meeting(l.box) {
		theirs := other.regionOf(peer)
		side.Links = append(side.Links, engine.Link{Peer: peer, Selection: engine.Overlap(l.comm.Level(), width, &l.local, &theirs)})
	}
	return side
}

var (
	forward = engine.Exchange{Verb: world.TransposeForward, Stride: 1}
	reverse = engine.Exchange{Verb: world.TransposeReverse, Stride: 1, Reverse: true}
)

// Forward fills dst, in the plan's "to" layout, from src in its "from" layout. It is collective.
func (t *Transpose[T]) Forward(dst, src []T) error { return t.ForwardAll([][]T{dst}, [][]T{src}) }

// Reverse undoes Forward: dst is in the "from" layout and src in the "to" layout. It is collective.
func (t *Transpose[T]) Reverse(dst, src []T) error { return t.ReverseAll([][]T{dst}, [][]T{src}) }

// ForwardAll is Forward for several fields in one exchange. All ranks pass the same number of them. It is collective.
func (t *Transpose[T]) ForwardAll(dsts, srcs [][]T) error {
	return engine.Do(t.plan, forward, dsts, srcs)
}

// ReverseAll is Reverse for several fields in one exchange. It is collective.
func (t *Transpose[T]) ReverseAll(dsts, srcs [][]T) error {
	return engine.Do(t.plan, reverse, dsts, srcs)
}

// StartForward begins a Forward, and returns without waiting for any rank. Several may be in flight on one plan. It is collective.
func (t *Transpose[T]) StartForward(dst, src []T) (riffle.Request, error) {
	return t.StartForwardAll([][]T{dst}, [][]T{src})
}

// StartReverse begins a Reverse. It is collective.
func (t *Transpose[T]) StartReverse(dst, src []T) (riffle.Request, error) {
	return t.StartReverseAll([][]T{dst}, [][]T{src})
}

// StartForwardAll begins a ForwardAll. It is collective.
func (t *Transpose[T]) StartForwardAll(dsts, srcs [][]T) (riffle.Request, error) {
	return engine.Start(t.plan, forward, dsts, srcs)
}

// StartReverseAll begins a ReverseAll. It is collective.
func (t *Transpose[T]) StartReverseAll(dsts, srcs [][]T) (riffle.Request, error) {
	return engine.Start(t.plan, reverse, dsts, srcs)
}

// Stats returns what the plan has done on this rank.
func (t *Transpose[T]) Stats() riffle.Stats { return t.plan.Stats() }

// Close frees the plan's memory. It is local, and nothing may be in flight.
func (t *Transpose[T]) Close() error { return t.plan.Close(world.TransposeClose) }
