package riffle

import (
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// Alloc returns n zeroed elements in the memory that riffle moves fastest: aligned, on huge pages where
// possible, and under MPI shared with the other ranks of the node, which then read or write it directly.
// Any part of the slice has the same advantage. It is valid until [Free], or until the ranks return.
//
// Alloc is collective, but each rank chooses its own n. Asking for more than the machine has is an error.
func Alloc[T any](c *Comm, n int) ([]T, error) {
	_, err := world.TypeOf[T](c.core())
	block, err := c.core().Alloc(n, mem.Sizeof[T](), err)
	if err != nil {
		return nil, err
	}
	if len(block) == 0 {
		return make([]T, n), nil
	}
	return mem.Slice[T](block), nil
}

// Free gives back a slice that [Alloc] returned, which must not be used again. It is collective.
// A call that is passed any part of it fails, unless there has been an Alloc since.
func Free[T any](c *Comm, buf []T) error { return c.core().Free(mem.Bytes(buf)) }
