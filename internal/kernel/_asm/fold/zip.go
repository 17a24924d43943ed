package main

import (
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// zip emits an operation on whole arrays. They seldom lie in the first-level cache, so AVX2 keeps up.
func zip(op operation) {
	vec.Func("zip"+strings.ToUpper(op.name[:1])+op.name[1:], "func(dst, a, b *byte, n int)", "is a [zipper].")
	dst, a, b, n, at := vec.Copy(vec.Arg("dst")), vec.Copy(vec.Arg("a")), vec.Copy(vec.Arg("b")), vec.Copy(vec.Arg("n")), build.GP64()
	if op.prepare != nil {
		op.prepare()
	}
	build.XORL(at.As32(), at.As32())
	build.Label("line")
	for offset := 0; offset < vec.Line; offset += int(vec.YMM) {
		sum := vec.YMM.Load(operand.Mem{Base: a, Index: at, Scale: 1, Disp: offset})
		op.combine(operand.Mem{Base: b, Index: at, Scale: 1, Disp: offset}, sum)
		vec.Store(sum, operand.Mem{Base: dst, Index: at, Scale: 1, Disp: offset}, false)
	}
	build.ADDQ(operand.U8(vec.Line), at)
	build.CMPQ(at, n)
	build.JLT(operand.LabelRef("line"))
	vec.Return()
}
