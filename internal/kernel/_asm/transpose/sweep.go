package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// sweepArgs describe the rows to prefetch. The address is an integer since it may leave the box.
const sweepArgs = "next uintptr, nextBytes, nextStride int"

// A sweep prefetches the next tile's source in memory order. Its steps are spread among the kernel's
// stores, so that reading and writing overlap.
type sweep struct {
	row, at reg.GPVirtual
	labels  int
}

func newSweep() *sweep {
	s := &sweep{row: load("next"), at: build.GP64()}
	build.XORQ(s.at, s.at)
	return s
}

// step emits the prefetch of the next few lines of a row.
func (s *sweep) step(lines int) {
	s.labels++
	done := fmt.Sprint("swept_", s.labels)
	for l := range lines {
		build.PREFETCHT0(vec.At(s.row).Idx(s.at, 1).Offset(l * vec.Line))
	}
	build.ADDQ(operand.U32(lines*vec.Line), s.at)
	build.CMPQ(s.at, vec.Arg("nextBytes"))
	build.JLT(operand.LabelRef(done))
	build.XORQ(s.at, s.at)
	build.ADDQ(vec.Arg("nextStride"), s.row)
	build.Label(done)
}
