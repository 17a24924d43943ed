package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// tileArgs describe na rows of nb items in the source, and what to prefetch.
const tileArgs = "dst, src *byte, dstStride, srcStride, na, nb, dstAhead int, " + sweepArgs

// blocks emits a kernel that transposes a tile by square blocks, one register a row. The inner loop
// runs along the destination's rows, so that few lines are part-written at a time.
func blocks(w vec.Width, item int, stream bool) {
	side := int(w) / item
	vec.Func(fmt.Sprintf("%sBlocks%d%v", verb(stream), item, w),
		"func("+tileArgs+")",
		fmt.Sprintf("transposes na rows of nb items, both at least %d.", side))
	k := &blockKernel{dst: vec.NewStride(vec.Arg("dstStride")), src: vec.NewStride(vec.Arg("srcStride")), next: newSweep()}
	block := wideBlock
	if item < 4 {
		block = narrowBlock
	}
	emit := block(w, item, stream, k)
	overlapped("b", side, func(b reg.GPVirtual) {
		overlapped("a", side, func(a reg.GPVirtual) {
			emit(func() reg.GPVirtual { return corner("src", a, k.src, b, item) }, func() reg.GPVirtual { return corner("dst", b, k.dst, a, item) })
		})
	})
	vec.Return()
}

// blockKernel is what the blocks of a tile share.
type blockKernel struct {
	dst, src vec.Stride
	next     *sweep
}

// sweep emits the prefetch of some lines, a few at a time, unless that is turned off.
func (k *blockKernel) sweep(lines, atOnce int) {
	build.TESTQ(k.next.row, k.next.row)
	build.JZ(operand.LabelRef("load"))
	for range (lines + atOnce - 1) / atOnce {
		k.next.step(min(lines, atOnce))
	}
	build.Label("load")
}

// corner returns the address of a block in the array that an argument names.
func corner(array string, row reg.GPVirtual, stride vec.Stride, column reg.GPVirtual, item int) reg.GPVirtual {
	p := vec.Copy(row)
	build.IMULQ(stride.One, p)
	build.ADDQ(vec.Arg(array), p)
	for n := item; n > 0; n -= 8 {
		build.LEAQ(vec.At(p).Idx(column, uint8(min(n, 8))), p)
	}
	return p
}

// wideBlock returns what emits a block that fits in the registers, given what emits the addresses of its corners.
func wideBlock(w vec.Width, item int, stream bool, k *blockKernel) func(from, to func() reg.GPVirtual) {
	side := int(w) / item
	return func(source, destination func() reg.GPVirtual) {
		k.sweep(max(side*int(w)/vec.Line, 1), 2)
		block := make([]reg.VecVirtual, side)
		k.src.Rows(source(), side, func(i int, row operand.Mem) { block[i] = w.Load(row) })
		block = w.Transpose(item, block)
		to := destination()
		if !stream {
			prefetchDst(to, k.dst, side)
		}
		k.dst.Rows(to, side, func(i int, row operand.Mem) { vec.Store(block[i], row, stream) })
	}
}

// overlapped emits a loop over the axis in steps of side. The last step moves back to end with the axis,
// so edges cost one more block and no other code.
func overlapped(axis string, side int, body func(i reg.GPVirtual)) {
	i, last := build.GP64(), load("n"+axis)
	build.SUBQ(operand.U8(side), last)
	build.MOVQ(operand.I32(-side), i)
	build.Label("along_" + axis)
	build.ADDQ(operand.U8(side), i)
	build.CMPQ(i, last)
	build.CMOVQGT(last, i)
	body(i)
	build.CMPQ(i, last)
	build.JLT(operand.LabelRef("along_" + axis))
}

// prefetchDst emits a prefetch of n rows, dstAhead bytes beyond p, unless that is 0.
func prefetchDst(p reg.GPVirtual, stride vec.Stride, n int) {
	ahead := load("dstAhead")
	build.TESTQ(ahead, ahead)
	build.JZ(operand.LabelRef("store"))
	build.ADDQ(p, ahead)
	stride.Rows(ahead, n, func(_ int, row operand.Mem) { build.PREFETCHT0(row) })
	build.Label("store")
}
