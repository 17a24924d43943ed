package world

import (
	"cmp"
	"errors"
	"fmt"
	"syscall"

	"github.com/riffle-go/riffle/internal/mem"
)

// Alloc returns count items of size bytes each, in memory that near ranks reach. It is collective,
// and fails on all ranks if it does on one, or if one passes an error.
func (c *Comm) Alloc(count, size int, err error) ([]byte, error) {
	r, n := c.local, 0
	// Go ends a process that runs out of memory, so the node's ranks add up what they want before any takes it.
	switch total := mem.Total(); {
	case err != nil:
	case count < 0:
		err = fmt.Errorf("the length is %d, want 0 or more", count)
	case size > 0 && int64(count) > total/int64(size):
		err = Explain(syscall.ENOMEM, "%d elements of %d bytes do not fit in the available %d bytes of memory", count, size, total)
	default:
		n = count * size
		if sum := r.transport.Reserve(int64(n)); sum > total {
			err = Explain(syscall.ENOMEM, "the ranks on this machine want at least %d bytes, but may use %d", sum, total)
		}
	}
	var block []byte
	if err = c.Agree(Alloc, "", err); err == nil {
		if n > 0 {
			block, err = r.memory.lend(n)
		}
		err = c.Agree(Alloc, "", err)
	}
	switch {
	case err != nil:
		if block != nil {
			r.transport.Free(block)
		}
		return nil, cmp.Or(err, c.unreserve(Alloc, n))
	case n > 0:
		r.blocks[mem.Address(block)] = block
	}
	return block, nil
}

// Free gives back the block from Alloc that starts where b does. It is collective.
func (c *Comm) Free(b []byte) error {
	r := c.local
	block, known := r.blocks[mem.Address(b)]
	err := c.CheckIdle("the slice", block, true)
	if !known && len(b) > 0 {
		err = errors.New("the slice is not one that Alloc returned, or is free already")
	}
	if err := c.Agree(Free, "", err); err != nil {
		return err
	}
	if known {
		delete(r.blocks, mem.Address(block))
		r.memory.takeBack(block)
	}
	return c.unreserve(Free, len(block))
}

// unreserve returns only once every rank has given back its share, which a faster one's next Alloc would count.
func (c *Comm) unreserve(verb Verb, n int) error {
	c.local.transport.Reserve(-int64(n))
	return c.Agree(verb, "", nil)
}
