package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// group is how many rows of narrow items are interleaved at a time.
const group = 8

// narrowBlock returns what emits a block of 1- or 2-byte items, which has more rows than there are registers. Each
// group of rows is interleaved into a buffer, where a column of the group is one wide item. Those are then transposed.
func narrowBlock(w vec.Width, item int, stream bool, k *blockKernel) func(from, to func() reg.GPVirtual) {
	side := int(w) / item
	build.Attributes(0) // the buffer is too large for NOSPLIT
	room := build.AllocLocal(side*int(w) + vec.Line)
	// each emits a loop in which p steps through the buffer.
	each := func(name string, n, step int, body func(p reg.GPVirtual)) {
		p, left := build.GP64(), vec.Copy(operand.U32(n))
		build.LEAQ(room.Offset(vec.Line-1), p)
		build.ANDQ(operand.I8(-vec.Line), p)
		build.Label(name)
		body(p)
		build.ADDQ(operand.U32(step), p)
		build.DECQ(left)
		build.JNZ(operand.LabelRef(name))
	}
	return func(source, destination func() reg.GPVirtual) {
		from := source()
		each("group", side/group, group*int(w), func(p reg.GPVirtual) {
			k.sweep(group*int(w)/vec.Line, 1)
			rows := make([]reg.VecVirtual, group)
			k.src.Rows(from, group, func(i int, row operand.Mem) { rows[i] = w.Load(row) })
			build.LEAQ(vec.At(from).Idx(k.src.One, 4), from)
			for i, v := range interleave(w, item, rows) {
				vec.Store(v, vec.At(p).Offset(i*int(w)), false)
			}
		})

		// A lane of an interleaved row holds one column or, of bytes, two.
		to, perLane := destination(), 2/item
		if !stream {
			prefetchDst(to, k.dst, side)
		}
		each("column", group, int(w), func(p reg.GPVirtual) {
			wide := make([]reg.VecVirtual, side/group)
			for i := range wide {
				wide[i] = w.Load(vec.At(p).Offset(i * group * int(w)))
			}
			row := vec.Copy(to)
			for i, v := range w.Transpose(group*item, wide) {
				at := vec.At(row)
				if i%perLane > 0 {
					at = at.Idx(k.dst.One, 1)
				}
				for n := 0; i > 0 && i%perLane == 0 && n < perLane; n++ {
					build.LEAQ(vec.At(row).Idx(k.dst.One, group), row)
				}
				vec.Store(v, at, stream)
			}
			build.LEAQ(vec.At(to).Idx(k.dst.One, uint8(perLane)), to)
		})
	}
}

// interleave returns, lane by lane, the first item of each row, then the second of each, and so on.
func interleave(w vec.Width, item int, rows []reg.VecVirtual) []reg.VecVirtual {
	low, high := build.VPUNPCKLBW, build.VPUNPCKHBW
	if item == 2 {
		low, high = build.VPUNPCKLWD, build.VPUNPCKHWD
	}
	for range bits.TrailingZeros(group) {
		var out []reg.VecVirtual
		for i, first := range rows[:group/2] {
			out = append(out, w.New(), w.New())
			low(rows[i+group/2], first, out[2*i])
			high(rows[i+group/2], first, out[2*i+1])
		}
		rows = out
	}
	return rows
}
