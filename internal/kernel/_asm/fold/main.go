// Command fold generates the assembly of internal/kernel/fold.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

func main() {
	for _, op := range operations() {
		if kernel(op); op.combine != nil {
			zip(op)
		}
	}
	claim()
	build.Generate()
}

func claim() {
	vec.Func("claim", "func(start *byte, n int)", "prefetches n bytes for writing.")
	at, left := vec.Copy(vec.Arg("start")), vec.Copy(vec.Arg("n"))
	build.Label("line")
	vec.Prefetch(vec.At(at), true)
	build.ADDQ(operand.U8(vec.Line), at)
	build.SUBQ(operand.U8(vec.Line), left)
	build.JGT(operand.LabelRef("line"))
	build.RET()
}
