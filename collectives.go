package riffle

import (
	"cmp"
	"fmt"

	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/kernel/fold"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// Op is a reduction.
type Op = arith.Op

// The reductions. Min and Max treat infinities and NaN as Go's built-ins do, and refuse complex numbers.
const (
	Sum     = arith.Sum
	Product = arith.Product
	Min     = arith.Min
	Max     = arith.Max
)

// Number is any integer, floating-point or complex type.
type Number = arith.Number

// signature describes a collective on values, which writes result. It fails the world if they cannot be used.
func signature[T any](c *Comm, verb world.Verb, result, values []T) (world.Signature, error) {
	id, err := world.TypeOf[T](c.core())
	if err = cmp.Or(err, c.core().CheckIdle("the slice", mem.Bytes(result), true), c.core().CheckIdle("the slice", mem.Bytes(values), false)); err != nil {
		err = c.core().Fail(verb, err)
	}
	return world.Signature{Verb: verb, Type: id, Count: len(values)}, err
}

// Broadcast copies root's values into every rank's. It is collective, and all ranks pass the same length and root.
func Broadcast[T any](c *Comm, values []T, root int) error {
	result := values
	if c.Rank() == root {
		result = nil
	}
	sig, err := signature(c, world.Broadcast, result, values)
	if err != nil {
		return err
	}
	if root < 0 || root >= c.Size() {
		return c.core().Fail(sig.Verb, fmt.Errorf("root is %d, want 0 to %d", root, c.Size()-1))
	}
	return c.core().Broadcast(sig, mem.Bytes(values), root)
}

// AllGather fills all with every rank's mine, in rank order; mine may be a part of all. It is collective.
// All ranks pass the same length of mine, and all is Size() times as long.
func AllGather[T any](c *Comm, all, mine []T) error {
	sig, err := signature(c, world.AllGather, all, mine)
	if err != nil {
		return err
	}
	if want := c.Size() * len(mine); len(all) != want {
		return c.core().Fail(sig.Verb, fmt.Errorf("all has length %d, want %d: %d from each of %d ranks", len(all), want, len(mine), c.Size()))
	}
	return c.core().AllGather(sig, mem.Bytes(all), mem.Bytes(mine))
}

// AllReduce replaces each of values by its reduction over all ranks. It is collective, and all ranks pass
// the same length and op. The order of the arithmetic depends on Size() alone, so every rank gets the
// same bits, in every run. Where different NaNs meet, which of them survives may depend on the instruction set.
func AllReduce[T Number](c *Comm, values []T, op Op) error {
	return reduce(c, world.AllReduce, values, op, (*world.Comm).AllReduce)
}

// ExclusiveScan replaces each of values by its reduction over the ranks below this one. Rank 0 gets op's
// identity: 0, 1, or the type's largest or smallest value. With Sum it turns counts into offsets.
// It is collective, and all ranks pass the same length and op.
func ExclusiveScan[T Number](c *Comm, values []T, op Op) error {
	return reduce(c, world.ExclusiveScan, values, op, (*world.Comm).ExclusiveScan)
}

func reduce[T Number](c *Comm, verb world.Verb, values []T, op Op, run func(*world.Comm, world.Signature, []byte, *arith.Reduction) error) error {
	sig, err := signature(c, verb, values, values)
	if err != nil {
		return err
	}
	reduction, err := arith.For[T](op)
	if err != nil {
		return c.core().Fail(verb, err)
	}
	sig.Op = op
	return run(c.core(), sig, mem.Bytes(values), fold.Vectorized(c.core().Level(), reduction))
}
