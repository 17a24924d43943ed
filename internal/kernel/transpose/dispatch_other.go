//go:build !amd64

package transpose

import (
	"unsafe"

	"github.com/riffle-go/riffle/internal/kernel/isa"
)

// vectorBytes is 0, so no plan calls the functions below.
func vectorBytes(isa.Level) int { return 0 }

func (*move) vectorBlocks(int, int, bool)     { panic("transpose: no assembly") }
func (*move) vectorRows(int, bool, bool, int) { panic("transpose: no assembly") }
func fence()                                  { panic("transpose: no assembly") }

func vectorWeave(_, _ unsafe.Pointer, _ *weaving, _, _ Axis) {}
func (*move) vectorItems(_, _, _, _ int)                     {}
func (*Plan) vectorRuns(_, _ *byte, _ Axis)                  {}
func (*Ends) vectorEnds(_, _ *byte)                          {}
