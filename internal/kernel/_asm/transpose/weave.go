package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// weave emits a kernel that makes each of k lanes from the bytes of k others, as a table of k by k byte shuffles says.
// It does two such steps at a time.
func weave(k int) {
	vec.Func(fmt.Sprint("weave", k), "func(dst, src, table *byte, dstLane, srcLane, dstStep, srcStep, pairs int)",
		fmt.Sprintf("shuffles %d lanes of 16 bytes into %[1]d others, for some pairs of steps.", k))
	dst, src, table, dstStep, srcStep, left := load("dst"), load("src"), load("table"), load("dstStep"), load("srcStep"), load("pairs")
	dstLane, srcLane := vec.NewStride(vec.Arg("dstLane")), vec.NewStride(vec.Arg("srcLane"))

	build.Label("pair")
	in, out := make([]reg.VecVirtual, k), make([]reg.VecVirtual, k)
	srcLane.Rows(src, k, func(i int, lane operand.Mem) {
		in[i] = build.YMM()
		build.VBROADCASTI128(lane, in[i])
	})
	build.ADDQ(srcStep, src)
	srcLane.Rows(src, k, func(i int, lane operand.Mem) { build.VINSERTI128(operand.U8(1), lane, in[i], in[i]) })
	build.ADDQ(srcStep, src)
	for j := range out {
		for i := range in {
			part := build.YMM()
			if build.VPSHUFB(vec.At(table).Offset((j*k+i)*int(vec.YMM)), in[i], part); i > 0 {
				build.VPOR(out[j], part, part)
			}
			out[j] = part
		}
	}
	dstLane.Rows(dst, k, func(j int, lane operand.Mem) { build.VMOVDQU(out[j].AsX(), lane) })
	build.ADDQ(dstStep, dst)
	dstLane.Rows(dst, k, func(j int, lane operand.Mem) { build.VEXTRACTI128(operand.U8(1), out[j], lane) })
	build.ADDQ(dstStep, dst)
	build.DECQ(left)
	build.JNZ(operand.LabelRef("pair"))
	vec.Return()
}
