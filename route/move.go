package route

import (
	"fmt"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// Forward moves items, r.Items() of them, into their slots in arrived, which has r.Len(). It is collective.
func Forward[T any](r *Plan, arrived, items []T, stride int) error {
	return engine.Wait(StartForward(r, arrived, items, stride))
}

// Reverse gives each item the value in its slot. It is collective.
func Reverse[T any](r *Plan, items, arrived []T, stride int) error {
	return engine.Wait(StartReverse(r, items, arrived, stride))
}

// ForwardAll is [Forward] for several arrays in one exchange. All ranks pass the same number of them. It is collective.
func ForwardAll[T any](r *Plan, arrived, items [][]T, stride int) error {
	return engine.Wait(StartForwardAll(r, arrived, items, stride))
}

// ReverseAll is [Reverse] for several arrays in one exchange. It is collective.
func ReverseAll[T any](r *Plan, items, arrived [][]T, stride int) error {
	return engine.Wait(StartReverseAll(r, items, arrived, stride))
}

// Reduce is [Forward], except that each item is combined with what its slot holds, element by element:
// first the slot's own value, and then the items in arrival order. So the result has the same bits in every run. It is collective.
func Reduce[T riffle.Number](r *Plan, op riffle.Op, arrived, items []T, stride int) error {
	return engine.Wait(StartReduce(r, op, arrived, items, stride))
}

// StartForward begins a [Forward], and returns without waiting for any rank. Several operations may be in flight on one route.
// It is collective.
func StartForward[T any](r *Plan, arrived, items []T, stride int) (riffle.Request, error) {
	return StartForwardAll(r, [][]T{arrived}, [][]T{items}, stride)
}

// StartReverse begins a [Reverse]. It is collective.
func StartReverse[T any](r *Plan, items, arrived []T, stride int) (riffle.Request, error) {
	return StartReverseAll(r, [][]T{items}, [][]T{arrived}, stride)
}

// StartForwardAll begins a [ForwardAll]. It is collective.
func StartForwardAll[T any](r *Plan, arrived, items [][]T, stride int) (riffle.Request, error) {
	return engine.Start(r.plan, engine.Exchange{Verb: world.RouteForward, Stride: stride, Ordered: r.shared}, arrived, items)
}

// StartReverseAll begins a [ReverseAll]. It is collective.
func StartReverseAll[T any](r *Plan, items, arrived [][]T, stride int) (riffle.Request, error) {
	return engine.Start(r.plan, engine.Exchange{Verb: world.RouteReverse, Stride: stride, Reverse: true}, items, arrived)
}

// StartReduce begins a [Reduce]. It is collective.
func StartReduce[T riffle.Number](r *Plan, op riffle.Op, arrived, items []T, stride int) (riffle.Request, error) {
	reduction, err := arith.For[T](op)
	if err != nil {
		return riffle.Request{}, r.comm.Fail(world.RouteReduce, err)
	}
	x := engine.Exchange{Verb: world.RouteReduce, Stride: stride, Reduce: reduction, Op: op}
	return engine.Start(r.plan, x, [][]T{arrived}, [][]T{items})
}

// Send is [New] and [Forward] in one call, for a route that is used once. It returns the slots in a new slice;
// any that nobody fills are zero.
func Send[T any](c *riffle.Comm, destRanks []int, items []T, stride int, options ...riffle.Option) ([]T, error) {
	r, err := newPlan(c, world.RouteSend, destRanks, options)
	if err != nil {
		return nil, err
	}
	if err := fits[T](r.Len(), stride); err != nil {
		return nil, r.comm.Fail(world.RouteSend, err)
	}
	arrived := mem.Make[T](r.Len() * max(stride, 0))
	x := engine.Exchange{Verb: world.RouteSend, Stride: stride, Ordered: r.shared}
	if err := engine.Do(r.plan, x, [][]T{arrived}, [][]T{items}); err != nil {
		return nil, err
	}
	return arrived, r.Close()
}

// fits refuses a result that this machine could not hold, which would end the process.
func fits[T any](slots, stride int) error {
	if size := float64(slots) * float64(stride) * float64(max(1, mem.Sizeof[T]())); size > float64(mem.Total()) {
		return fmt.Errorf("%d slots need %.0f bytes, but there are %d bytes of memory", slots, size, mem.Total())
	}
	return nil
}
