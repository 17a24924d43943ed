// Command index generates the assembly of internal/kernel/index.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// prefetchBytes is how far ahead the packed side is prefetched: it may lie in another core's cache.
const prefetchBytes = 3072

func main() {
	for _, gather := range []bool{true, false} {
		listed(gather)
		runs(gather, vec.YMM)
		runs(gather, vec.ZMM)
		masked(gather)
	}
	markEqual()
	streamLines()
	vec.Fence()
	build.Generate()
}

func verb(gather bool) string {
	if gather {
		return "gather"
	}
	return "scatter"
}

func streamLines() {
	vec.Func("streamLines", "func(dst, src *byte, lines int)", "copies one or more cache lines to an aligned dst, past the caches.")
	dst, src, left := vec.Copy(vec.Arg("dst")), vec.Copy(vec.Arg("src")), vec.Copy(vec.Arg("lines"))
	build.Label("line")
	for at := 0; at < vec.Line; at += int(vec.YMM) {
		vec.Store(vec.YMM.Load(vec.At(src).Offset(at)), vec.At(dst).Offset(at), true)
	}
	build.ADDQ(operand.U8(vec.Line), src)
	build.ADDQ(operand.U8(vec.Line), dst)
	build.DECQ(left)
	build.JNZ(operand.LabelRef("line"))
	vec.Return()
}
