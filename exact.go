package riffle

import (
	"fmt"

	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/exact"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// Float is any floating-point type.
type Float = exact.Float

// ExactSum returns the sum of all ranks' values, rounded only once. So it has the same bits for any number
// of ranks, any partition and any order. It is collective, and each rank chooses how many values it passes.
func ExactSum[T Float](c *Comm, values []T) (T, error) {
	sig, err := signature(c, world.ExactSum, nil, values)
	if err != nil {
		return 0, err
	}
	sum := emptySum(c)
	exact.Add(sum, values)
	return total[T](c, sig, sum)
}

// ExactDot is the [ExactSum] of the products x[i]*y[i], each rounded to T. On each rank, x and y have the same length.
// It is collective.
func ExactDot[T Float](c *Comm, x, y []T) (T, error) {
	if len(x) != len(y) {
		return 0, c.core().Fail(world.ExactDot, fmt.Errorf("y has length %d, want %d as x has", len(y), len(x)))
	}
	sig, errX := signature(c, world.ExactDot, nil, x)
	if _, errY := signature(c, world.ExactDot, nil, y); errX != nil || errY != nil {
		return 0, c.core().Err()
	}
	sum := emptySum(c)
	exact.AddProducts(sum, x, y)
	return total[T](c, sig, sum)
}

// emptySum spares each call an allocation: peers may read a sum, so it cannot be on the stack.
func emptySum(c *Comm) *exact.Sum {
	sum := world.Kept[exact.Sum](c.core())
	*sum = exact.Sum{}
	return sum
}

func total[T Float](c *Comm, sig world.Signature, sum *exact.Sum) (T, error) {
	add, _ := arith.For[int64](Sum)
	sig.Count = 1 // ranks may differ in their lengths
	if err := c.core().AllReduce(sig, mem.Bytes(sum[:]), add); err != nil {
		return 0, err
	}
	return exact.Round[T](*sum), nil
}
