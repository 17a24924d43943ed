package grid

import (
	"errors"
	"fmt"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// Halo is a plan that keeps the ghost cells of a layout in step with the points that they stand for.
//
// Its methods that move data are collective, and allocate nothing when repeated. They take one or more fields, each a
// slice at least as long as the layout's Len, and move them in one exchange. All ranks pass the same number of fields,
// which must not overlap. Ghosts that stand for no point are neither read nor written.
type Halo[T any] struct {
	comm *world.Comm
	plan *engine.Plan
}

// NewHalo plans the exchange of a layout's ghosts: see [Ghosts], [Periodic] and [FacesOnly]. T may be any type that holds
// no pointers. Lossy compression is refused, since a ghost is an exact copy. It is collective, and all ranks pass
// the same type, layout and options.
func NewHalo[T any](l *Layout, options ...riffle.Option) (*Halo[T], error) {
	if l == nil {
		return nil, errors.New("grid.NewHalo: the layout is nil")
	}
	defer engine.SetUp(l.comm, world.HaloNew, options).End()
	settings, err := engine.Settle(options, &struct{}{})
	if err == nil {
		err = settings.RefuseLossy("ghosts")
	}
	if err := agree[T](world.HaloNew, l, l, settings, fmt.Sprintf("the layout from call %d", l.id), err); err != nil {
		return nil, err
	}
	owners, ghosts := l.haloSides(mem.Sizeof[T]())
	plan, err := engine.NewPlan(l.comm, world.HaloNew, settings, owners, ghosts)
	if err == nil {
		err = plan.TuneWithin(world.HaloNew)
	}
	if err != nil {
		return nil, err
	}
	return &Halo[T]{l.comm, plan}, nil
}

// Update copies into each ghost the point that it stands for. It is collective.
func (h *Halo[T]) Update(fields ...[]T) error { return engine.Wait(h.StartUpdate(fields...)) }

// StartUpdate begins an Update, and returns without waiting for any rank. Until Wait returns the caller may read
// the points of its own box, but must not change them, nor touch the ghosts. It is collective.
func (h *Halo[T]) StartUpdate(fields ...[]T) (riffle.Request, error) {
	return engine.Start(h.plan, engine.Exchange{Verb: world.HaloUpdate, Stride: 1, Within: true}, fields, fields)
}

// Accumulate adds each ghost to the point that it stands for, and leaves the ghosts as they are. It is collective, and T must be a number.
// For a given layout the terms are added in a fixed order, so the sums have the same bits on every run and by every method.
func (h *Halo[T]) Accumulate(fields ...[]T) error { return engine.Wait(h.StartAccumulate(fields...)) }

// StartAccumulate begins an Accumulate, and returns without waiting for any rank. The fields are riffle's until Wait returns.
// It is collective.
func (h *Halo[T]) StartAccumulate(fields ...[]T) (riffle.Request, error) {
	sum, err := arith.SumOf[T]()
	if err != nil {
		return riffle.Request{}, h.comm.Fail(world.HaloAccumulate, err)
	}
	x := engine.Exchange{Verb: world.HaloAccumulate, Stride: 1, Within: true, Reverse: true, Reduce: sum, Op: arith.Sum}
	return engine.Start(h.plan, x, fields, fields)
}

// Stats returns what the plan has done on this rank.
func (h *Halo[T]) Stats() riffle.Stats { return h.plan.Stats() }

// Close frees the plan's memory. It is local, and nothing may be in flight.
func (h *Halo[T]) Close() error { return h.plan.Close(world.HaloClose) }
