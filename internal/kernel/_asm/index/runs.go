package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// runsAhead is how many starts on a run is prefetched. It is at most index.prefetchAhead.
const runsAhead = 32

// runs emits a kernel that moves runs of any length. Up to a cache line moves under a mask, so short runs
// cost no branch that depends on their length. With YMM the width must be a multiple of 4.
func runs(gather bool, w vec.Width) {
	vec.Func(verb(gather)+"Runs"+w.String(), "func(packed, array *byte, starts, ends *int, n, at, width int)",
		"moves n > 0 runs of values. The first is packed from value number at on, and packed points there.")
	packed, array, starts, ends := vec.Copy(vec.Arg("packed")), vec.Copy(vec.Arg("array")), vec.Copy(vec.Arg("starts")), vec.Copy(vec.Arg("ends"))
	left, at, width := vec.Copy(vec.Arg("n")), vec.Copy(vec.Arg("at")), vec.Copy(vec.Arg("width"))
	var lanes [2]reg.VecVirtual
	if w == vec.YMM {
		lanes = laneStarts()
	}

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
	build.CMPQ(size, operand.U8(vec.Line))
	build.JLE(operand.LabelRef("last"))
	for at := 0; at < vec.Line; at += int(w) {
		vec.Store(w.Load(from.Offset(at)), to.Offset(at), false)
	}
	build.ADDQ(operand.U8(vec.Line), values)
	build.ADDQ(operand.U8(vec.Line), packed)
	build.SUBQ(operand.U8(vec.Line), size)
	build.JMP(operand.LabelRef("vector"))

	build.Label("last")
	if w == vec.ZMM {
		moveUnder(leading(size), w, to, from)
	} else {
		moveLanes(size, lanes, to, from)
	}
	build.ADDQ(size, packed)
	build.ADDQ(operand.U8(8), starts)
	build.ADDQ(operand.U8(8), ends)
	build.DECQ(left)
	build.JNZ(operand.LabelRef("run"))
	vec.Return()
}

// laneStarts returns the offset of each 4-byte lane of a cache line.
func laneStarts() (lanes [2]reg.VecVirtual) {
	for i, offsets := range []operand.U64{0x1c1814100c080400, 0x3c3834302c282420} {
		lanes[i] = build.YMM()
		build.VMOVQ(vec.Copy(offsets), lanes[i].AsX())
		build.VPMOVZXBD(lanes[i].AsX(), lanes[i])
	}
	return lanes
}

// moveLanes copies the lanes of a cache line that start below size.
func moveLanes(size reg.GPVirtual, lanes [2]reg.VecVirtual, to, from operand.Mem) {
	sizes := build.YMM()
	build.VMOVQ(size, sizes.AsX())
	build.VPBROADCASTD(sizes.AsX(), sizes)
	for i, starts := range lanes {
		mask, v := build.YMM(), build.YMM()
		build.VPCMPGTD(starts, sizes, mask)
		build.VPMASKMOVD(from.Offset(i*int(vec.YMM)), mask, v)
		build.VPMASKMOVD(v, mask, to.Offset(i*int(vec.YMM)))
	}
}
