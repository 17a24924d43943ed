package inproc

import (
	"slices"
	"unsafe"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
)

func (e *endpoint) Near(rank int) bool {
	return rank/e.world.RanksPerNode == e.rank/e.world.RanksPerNode
}

func (e *endpoint) Alloc(n int) ([]byte, error) {
	block := mem.Aligned(n)
	if e.world.PrivateSlices {
		e.blocks = append(e.blocks, block)
	}
	return block, nil
}

func (e *endpoint) Free(block []byte) {
	e.blocks = slices.DeleteFunc(e.blocks, func(b []byte) bool { return mem.Overlap(b, block) })
}

func (e *endpoint) Retire(block []byte) bool {
	e.Free(block)
	return true
}

// Locate may return a bare address because b has escaped to the heap, where nothing moves.
func (e *endpoint) Locate(b []byte) transport.Address {
	if e.world.PrivateSlices && !slices.ContainsFunc(e.blocks, func(block []byte) bool { return mem.Overlap(block, b) }) {
		return transport.Private
	}
	return transport.Address(mem.Address(b))
}

func (e *endpoint) Reach(_ int, at transport.Address, n int) []byte {
	address := uintptr(at)
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), n)
}
