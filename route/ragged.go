package route

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/kernel/index"
	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/world"
)

// Ragged holds items of any length: item i is Values[Offsets[i]:Offsets[i+1]].
// Where there are no items, Offsets may be nil.
type Ragged[T any] struct {
	Offsets []int
	Values  []T
}

// At returns item i.
func (r Ragged[T]) At(i int) []T { return r.Values[r.Offsets[i]:r.Offsets[i+1]] }

// ForwardRagged is [Forward] for items of any length. It sets both of arrived's slices, in their own memory,
// up to its capacity, if that is enough for all that comes, items that lose a shared slot included. Slots that nobody fills are empty.
// It is collective.
func ForwardRagged[T any](r *Plan, arrived *Ragged[T], items Ragged[T]) error {
	return moveRagged(r, world.RouteForwardRagged, arrived, items)
}

// ReverseRagged is [Reverse] for slots of any length, which need not be the lengths that came.
// It sets items as [ForwardRagged] sets arrived. It is collective.
func ReverseRagged[T any](r *Plan, items *Ragged[T], arrived Ragged[T]) error {
	return moveRagged(r, world.RouteReverseRagged, items, arrived)
}

// raggedPlan is a route's state for ragged items. The lengths go first, and they give the values' selections.
type raggedPlan struct {
	plan *engine.Plan // nil until the first call after planning
	// landing is the route's slots, except that each item that loses a shared slot has a spare one of its own, after the last.
	landing  *side
	items    *side // with no stage
	from, to valueSide
}

func moveRagged[T any](r *Plan, verb world.Verb, dst *Ragged[T], src Ragged[T]) error {
	defer r.plan.Call(verb, stats.Compute).End()
	count := r.Len()
	if verb == world.RouteReverseRagged {
		count = r.Items()
	}
	if err := cmp.Or(r.plan.Closed(), fits[int](count, 1), world.CheckList(r.comm, "the source's Offsets", src.Offsets), checkRagged(r.comm, dst, src)); err != nil {
		return r.comm.Fail(verb, err)
	}
	p := r.raggedPlan()
	from, to := p.items, p.landing
	if verb == world.RouteReverseRagged {
		from, to = &r.slots, p.items
	}

	lengths := r.ints(from.Len)
	if err := src.measure(lengths); err != nil {
		return r.comm.Fail(verb, err)
	}
	offsets := mem.Resize(dst.Offsets, to.Len+1)
	clear(offsets)
	p.plan.Reselect(from.Side, to.Side)
	if err := engine.Do(p.plan, engine.Exchange{Verb: verb, Stride: 1, Exact: true}, [][]int{offsets[1:]}, [][]int{lengths}); err != nil {
		return err
	}
	total := 0
	for i, n := range offsets {
		total += n
		offsets[i] = total
	}

	if err := fits[T](total, 1); err != nil {
		return r.comm.Fail(verb, err)
	}
	values := mem.Resize(dst.Values, total)
	p.plan.Reselect(p.from.of(r.comm.Level(), from, src.Offsets), p.to.of(r.comm.Level(), to, offsets))
	if err := engine.Do(p.plan, engine.Exchange{Verb: verb, Stride: 1}, [][]T{values}, [][]T{src.Values}); err != nil {
		return err
	}
	dst.Offsets, dst.Values = offsets[:count+1], values[:offsets[count]]
	return nil
}

func checkRagged[T any](c *world.Comm, dst *Ragged[T], src Ragged[T]) error {
	if dst == nil {
		return errors.New("the destination is nil")
	}
	for _, written := range [...][]byte{mem.Bytes(dst.Offsets[:cap(dst.Offsets)]), mem.Bytes(dst.Values[:cap(dst.Values)])} {
		if mem.Overlap(written, mem.Bytes(src.Offsets)) || mem.Overlap(written, mem.Bytes(src.Values)) {
			return errors.New("the destination, up to its capacity, overlaps the source")
		}
		if err := c.CheckIdle("the destination", written, true); err != nil {
			return err
		}
	}
	return nil
}

// measure fills in the lengths of a source's first items, and checks their offsets.
func (r Ragged[T]) measure(lengths []int) error {
	if len(lengths) == 0 {
		return nil
	}
	if len(r.Offsets) <= len(lengths) {
		return fmt.Errorf("the source has %d offsets, want at least %d: one more than its items", len(r.Offsets), len(lengths)+1)
	}
	offsets, least := r.Offsets[:len(lengths)+1], r.Offsets[0]
	refuse := func(i, least int) error {
		return fmt.Errorf("the source's Offsets[%d] is %d, want %d to %d: offsets must not decrease, or pass the end of Values", i, offsets[i], least, len(r.Values))
	}
	if least < 0 || least > len(r.Values) {
		return refuse(0, 0)
	}
	for i, offset := range offsets[1:] {
		if uint(offset-least) > uint(len(r.Values)-least) {
			return refuse(i+1, least)
		}
		lengths[i], least = offset-least, offset
	}
	return nil
}

func (r *Plan) raggedPlan() *raggedPlan {
	if r.ragged == nil {
		r.ragged = new(raggedPlan)
	}
	p := r.ragged
	if p.plan != nil {
		return p
	}
	p.plan, p.items, p.landing = r.plan.Twin(), r.items.unsorted(r.comm.Level()), &r.slots
	if !r.shared {
		return p
	}
	var ids []int
	r.slots.each(func(_ int, slots []int) { ids = append(ids, slots...) })
	taken, spare := make([]bool, r.Len()), r.Len()
	for i, id := range slices.Backward(ids) {
		if taken[id] {
			ids[i], spare = spare, spare+1
		}
		taken[id] = true
	}
	p.landing = new(side)
	p.landing.listed(r.comm.Level(), r.arrivals, ids)
	return p
}

// closeRagged drops what depends on the route's present plan.
func (r *Plan) closeRagged() error {
	if r.ragged == nil || r.ragged.plan == nil {
		return nil
	}
	twin := r.ragged.plan
	r.ragged.plan = nil
	return twin.Close(world.RouteClose)
}

// valueSide selects the values of a side's items.
type valueSide struct {
	links []engine.Link
	runs  []index.List
	lists []index.Ragged
}

func (v *valueSide) of(level isa.Level, items *side, offsets []int) engine.Side {
	n, end := len(items.Links), 0
	v.links, v.runs, v.lists = v.links[:0], slices.Grow(v.runs[:0], n)[:n], slices.Grow(v.lists[:0], n)[:n]
	for i, link := range items.Links {
		l := list(link)
		if start, isRun := l.Run(); isRun {
			v.runs[i].SetRun(level, offsets[start], offsets[l.End()]-offsets[start])
			link.Selection = (*engine.Index)(&v.runs[i])
		} else {
			v.lists[i].Set(l, offsets)
			link.Selection = (*engine.Ragged)(&v.lists[i])
		}
		v.links, end = append(v.links, link), max(end, offsets[l.End()])
	}
	return engine.Side{Len: end, Links: v.links}
}
