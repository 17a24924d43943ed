package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// rows emits a kernel that copies a piece of each of several rows: whole destination lines by vector
// stores, and the part-lines at either end by ordinary ones. See move.rows for the arguments.
func rows(w vec.Width, stream bool) {
	vec.Func(fmt.Sprintf("%sRows%v", verb(stream), w),
		"func(dst, src *byte, dstStride, srcStride, rows, n, limit, dstAhead int, "+sweepArgs+", skip bool)",
		"copies a piece of each row.")
	dst, src, left := load("dst"), load("src"), load("rows")
	dstAhead, next := load("dstAhead"), newSweep()

	build.Label("row")
	build.Comment("The piece ends at the first line boundary from n on, or at limit.")
	end := load("n")
	build.LEAQ(operand.Mem{Base: dst, Index: end, Scale: 1, Disp: vec.Line - 1}, end)
	build.ANDQ(operand.I8(-vec.Line), end)
	build.SUBQ(dst, end)
	build.CMPQ(end, vec.Arg("limit"))
	build.CMOVQGT(vec.Arg("limit"), end)

	head := toLine(dst)
	build.CMPQ(head, end)
	build.CMOVQGT(end, head)
	build.SUBQ(head, end)
	to, from := vec.Copy(dst), vec.Copy(src)
	// An ordinary store that misses holds up every store behind it.
	prefetch := func(ordinary bool) func() {
		return func() {
			if next.step(1); ordinary {
				build.PREFETCHT0(vec.At(to).Idx(dstAhead, 1))
			}
		}
	}
	build.CMPB(vec.Arg("skip"), operand.U8(0))
	build.JNE(operand.LabelRef("head_done"))
	partLine("head", to, from, head, prefetch(true))
	wholeLines(w, stream, to, from, head, end, prefetch(!stream))
	partLine("tail", to, from, end, prefetch(true))

	build.ADDQ(vec.Arg("dstStride"), dst)
	build.ADDQ(vec.Arg("srcStride"), src)
	build.DECQ(left)
	build.JNZ(operand.LabelRef("row"))
	vec.Return()
}

// toLine returns the bytes from p up to a line boundary.
func toLine(p reg.GPVirtual) reg.GPVirtual {
	n := vec.Copy(p)
	build.NEGQ(n)
	build.ANDQ(operand.U8(vec.Line-1), n)
	return n
}

// wholeLines emits a copy of the lines that follow a head, out of left bytes. It leaves to, from and left at the rest.
func wholeLines(w vec.Width, stream bool, to, from, head, left reg.GPVirtual, prefetch func()) {
	build.ADDQ(head, to)
	build.ADDQ(head, from)
	build.SUBQ(operand.U8(vec.Line), left)
	build.JLT(operand.LabelRef("tail"))
	build.Label("line")
	prefetch()
	moveLine(w, stream, vec.At(to), vec.At(from))
	build.ADDQ(operand.U8(vec.Line), from)
	build.ADDQ(operand.U8(vec.Line), to)
	build.SUBQ(operand.U8(vec.Line), left)
	build.JGE(operand.LabelRef("line"))
	build.Label("tail")
	build.ADDQ(operand.U8(vec.Line), left)
}

func moveLine(w vec.Width, stream bool, to, from operand.Mem) {
	for at := 0; at < vec.Line; at += int(w) {
		vec.Store(w.Load(from.Offset(at)), to.Offset(at), stream)
	}
}

// partLine emits a copy of n bytes, less than a line, as two overlapping moves of the largest size that fits.
func partLine(name string, to, from, n reg.GPVirtual, prefetch func()) {
	done := name + "_done"
	build.TESTQ(n, n)
	build.JZ(operand.LabelRef(done))
	prefetch()
	for size := vec.Line / 2; size > 1; size /= 2 {
		smaller := fmt.Sprintf("%s_under_%d", name, size)
		build.CMPQ(n, operand.U8(size))
		build.JLT(operand.LabelRef(smaller))
		vec.Move(size, vec.At(to), vec.At(from))
		vec.Move(size, vec.At(to).Idx(n, 1).Offset(-size), vec.At(from).Idx(n, 1).Offset(-size))
		build.JMP(operand.LabelRef(done))
		build.Label(smaller)
	}
	vec.Move(1, vec.At(to), vec.At(from))
	build.Label(done)
}
