package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// runsAhead is how many starts on a run is prefetched. It is at most index.prefetchAhead.
const runsAhead = 32

// runs emits an AVX-512 kernel that moves runs of any length. One that fits in a vector is a single
// masked move, so short runs cost no branch that depends on their length.
func runs(gather bool) {
	vec.Func(verb(gather)+"Runs", "func(packed, array *byte, starts, ends *int, n, at, width int)",
		"moves n > 0 runs of values. The first is packed from value number at on, and packed points there.")
	packed, array, starts, ends := vec.Copy(vec.Arg("packed")), vec.Copy(vec.Arg("array")), vec.Copy(vec.Arg("starts")), vec.Copy(vec.Arg("ends"))
	left, at, width := vec.Copy(vec.Arg("n")), vec.Copy(vec.Arg("at")), vec.Copy(vec.Arg("width"))

	build.Label("run")
	later := vec.Copy(vec.At(starts).Offset(8 * runsAhead))
	build.IMULQ(width, later)
	build.PREFETCHT0(vec.At(array).Idx(later, 1))
	build.PREFETCHT0(vec.At(array).Idx(later, 1).Offset(vec.Line - 1))
	build.PREFETCHT0(vec.At(packed).Offset(prefetchBytes))
	values, size := vec.Copy(vec.At(starts)), vec.Copy(vec.At(ends))
	build.IMULQ(width, values)
	build.ADDQ(array, values)
	build.SUBQ(at, size)
	build.ADDQ(size, at)
	build.IMULQ(width, size)
	to, from := vec.At(values), vec.At(packed)
	if gather {
		to, from = from, to
	}

	build.Label("vector")
	build.CMPQ(size, operand.U8(vec.ZMM))
	build.JLE(operand.LabelRef("last"))
	vec.Store(vec.ZMM.Load(from), to, false)
	build.ADDQ(operand.U8(vec.ZMM), values)
	build.ADDQ(operand.U8(vec.ZMM), packed)
	build.SUBQ(operand.U8(vec.ZMM), size)
	build.JMP(operand.LabelRef("vector"))

	build.Label("last")
	moveUnder(leading(size), vec.ZMM, to, from)
	build.ADDQ(size, packed)
	build.ADDQ(operand.U8(8), starts)
	build.ADDQ(operand.U8(8), ends)
	build.DECQ(left)
	build.JNZ(operand.LabelRef("run"))
	vec.Return()
}
