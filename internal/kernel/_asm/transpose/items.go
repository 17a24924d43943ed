package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// items emits a kernel that transposes a tile item by item, along the destination's rows. It moves a whole word for each.
func items(word int) {
	vec.Func(fmt.Sprint("copyItems", word), "func("+tileArgs+", width int)",
		fmt.Sprintf("transposes na rows of nb items, and moves %d bytes for each.", word))
	dst, src, columns, next := load("dst"), load("src"), load("nb"), newSweep()
	width, srcStride, row := load("width"), load("srcStride"), load("na")
	build.IMULQ(width, row)

	build.Label("column")
	ahead, at := load("dstAhead"), vec.Copy(operand.U32(0))
	build.ADDQ(dst, ahead)
	build.Label("prefetch")
	next.step(1)
	build.PREFETCHT0(vec.At(ahead).Idx(at, 1))
	build.ADDQ(operand.U8(vec.Line), at)
	build.CMPQ(at, row)
	build.JLE(operand.LabelRef("prefetch"))

	from := vec.Copy(src)
	build.XORQ(at, at)
	build.Label("item")
	vec.Move(word, vec.At(dst).Idx(at, 1), vec.At(from))
	build.ADDQ(srcStride, from)
	build.ADDQ(width, at)
	build.CMPQ(at, row)
	build.JLT(operand.LabelRef("item"))

	build.ADDQ(vec.Arg("dstStride"), dst)
	build.ADDQ(width, src)
	build.DECQ(columns)
	build.JNZ(operand.LabelRef("column"))
	vec.Return()
}
