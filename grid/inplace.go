package grid

import (
	"cmp"
	"fmt"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/inplace"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/world"
)

// InPlace is a plan that takes an array of T from one layout to another, and back, within one slice.
//
// Forward and Reverse are collective, and allocate nothing when repeated. The plan's own memory stays within a tenth
// of the slice, or 4 MiB if that is more, but for the cases in docs/in-place.md, such as a small slice with over 350 peers.
// Ghosts, and what lies beyond the new layout's Len, are left unspecified.
type InPlace[T any] struct {
	comm             *world.Comm
	len              int
	plan             *engine.Plan
	forward, reverse passage // nil if T has no size
}

// NewInPlace plans the move between two layouts of one shape on one Comm. Slabs and pencils always do, however they are cut,
// and so do boxes that form a grid. Others are refused if a rank has so many peers that it would pass the bound on memory.
// Nothing is tuned, since trials would need more arrays.
// It is collective, and all ranks pass the same type, layouts and options.
func NewInPlace[T any](to, from *Layout, options ...riffle.Option) (*InPlace[T], error) {
	return newInPlace[T](limits{leastScale: leastBound, leastBound: leastBound}, to, from, options)
}

func newInPlace[T any](l limits, to, from *Layout, options []riffle.Option) (*InPlace[T], error) {
	const verb = world.InPlaceNew
	if from != nil {
		defer engine.SetUp(from.comm, verb, options).End()
	}
	settings, err := agreeOnMove[T](verb, to, from, options)
	if err != nil {
		return nil, err
	}
	p, width := &InPlace[T]{comm: from.comm, len: max(to.Len(), from.Len())}, mem.Sizeof[T]()
	allowed, err := agreeOnBudget(l, to, from, width, settings.Method)
	if err != nil {
		return nil, err
	}
	var sides [2]engine.Side
	if width > 0 {
		if sides, err = p.choosePassages(to, from, &allowed); err != nil {
			return nil, err
		}
	}
	if !settings.Capped || settings.Scratch > allowed.buffers {
		settings.Capped, settings.Scratch = true, allowed.buffers
	}
	if p.plan, err = engine.NewPlan(p.comm, verb, settings, sides[0], sides[1]); err != nil {
		return nil, err
	}
	return p, nil
}

// choosePassages takes the direct passages if they fit the bound on every rank, and otherwise the lean ones.
// It returns sides that have every round's neighbours. It is collective.
func (p *InPlace[T]) choosePassages(to, from *Layout, allowed *budget) (sides [2]engine.Side, err error) {
	width := mem.Sizeof[T]()
	if rounds := allowed.directRounds; rounds > 0 {
		p.forward = newDirectPassage(to, from, width, rounds, *allowed, exchangeAs[T])
		p.reverse = newDirectPassage(from, to, width, rounds, *allowed, exchangeAs[T])
		if fit, err := allowed.fitsAll(p.comm, width, p.forward, p.reverse); err != nil || fit {
			return [2]engine.Side{from.side(to, width), to.side(from, width)}, err
		}
	}
	forward, reverse := newLeanPassages[T](to, from, allowed.leanRounds)
	p.forward, p.reverse = forward, reverse
	need, err := allowed.fitLean(p.comm, width, forward, reverse)
	if err != nil {
		return sides, err
	}
	return forward.sides(), p.comm.Agree(world.InPlaceNew, "", allowed.check(to, from, need))
}

// Len returns the length of the slice that this rank needs: the larger of the two layouts' Len, with no slack.
func (p *InPlace[T]) Len() int { return p.len }

// Forward takes data from the plan's "from" layout to its "to" layout. It is collective.
func (p *InPlace[T]) Forward(data []T) error { return p.run(world.InPlaceForward, p.forward, data) }

// Reverse undoes Forward. It is collective.
func (p *InPlace[T]) Reverse(data []T) error { return p.run(world.InPlaceReverse, p.reverse, data) }

func (p *InPlace[T]) run(verb world.Verb, way passage, data []T) error {
	defer p.plan.Call(verb, stats.Pack).End()
	if len(data) < p.len {
		return p.comm.Fail(verb, fmt.Errorf("the slice has length %d, want at least %d", len(data), p.len))
	}
	buffer := mem.Bytes(data[:p.len])
	if err := cmp.Or(p.comm.Err(), p.plan.Closed(), p.comm.CheckIdle("the slice", buffer, true)); err != nil {
		return p.comm.Fail(verb, err)
	}
	if way == nil {
		return nil
	}
	stage, spare, _ := way.memory()
	scratch, err := p.comm.Scratch().Take(max(stage+spare, 1))
	if err != nil {
		return p.comm.Fail(verb, err)
	}
	defer p.comm.Scratch().Give(scratch)
	return way.run(p.plan, verb, inplace.Memory{Buffer: buffer, Stage: scratch[:stage], Spare: scratch[stage:]})
}

// Stats returns what the plan has done on this rank.
func (p *InPlace[T]) Stats() riffle.Stats { return p.plan.Stats() }

// Close frees the plan's memory. It is local.
func (p *InPlace[T]) Close() error {
	p.forward, p.reverse = nil, nil
	return p.plan.Close(world.InPlaceClose)
}
