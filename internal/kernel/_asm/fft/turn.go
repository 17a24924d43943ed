package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// block is a square of items: a vector from each of some lines, or from each of as many rows of the tile.
type block struct {
	side       int
	tile, data reg.GPVirtual
	lines      reg.GPVirtual
	pitch      vec.Stride
	mask       *mask // nil unless the lines are shorter than a vector
}

func gather(w vec.Width, item int, short bool) {
	turn("gather", w, item, short, func(b block) {
		lines := make([]value, b.side)
		for i := range lines {
			if m := row(b.data, entry(b.lines, i)); short {
				lines[i] = b.mask.load(m)
			} else {
				lines[i] = w.Load(m)
			}
		}
		rows := w.Transpose(item, lines)
		b.pitch.Rows(b.tile, b.side, func(i int, m operand.Mem) { vec.Store(rows[i], m, false) })
	})
}

func scatter(w vec.Width, item int, short bool) {
	turn("scatter", w, item, short, func(b block) {
		rows := make([]value, b.side)
		b.pitch.Rows(b.tile, b.side, func(i int, m operand.Mem) { rows[i] = w.Load(m) })
		lines := w.Transpose(item, rows)
		stores := func(stream bool) {
			// Spare lanes repeat the last line's address, so that line's own lane must come after them.
			for i, v := range slices.Backward(lines) {
				if m := row(b.data, entry(b.lines, i)); short {
					b.mask.store(v, m)
				} else {
					vec.Store(v, m, stream)
				}
			}
		}
		if short {
			stores(false)
		} else {
			eitherStore("stored", stores)
		}
	})
}

// turn emits the loops over a tile's blocks. A line's last block moves back to end where the line does, unless it is the only one.
func turn(verb string, w vec.Width, item int, short bool, move func(block)) {
	if short {
		turnShort(verb, w, item, move)
		return
	}
	vec.Func(fmt.Sprintf("%s%d%v", verb, item, w), "func(tile, data *byte, lines *int, strips, points, pitch int, stream bool)", "is a turnKernel.")
	side := int(w) / item
	tile, lines, strips := vec.Copy(vec.Arg("tile")), vec.Copy(vec.Arg("lines")), vec.Copy(vec.Arg("strips"))
	pitch, last := vec.NewStride(vec.Arg("pitch")), vec.Copy(vec.Arg("points"))
	build.SUBQ(operand.U8(side), last)
	build.Label("strip")
	point := vec.Copy(operand.U32(0))
	build.Label("block")
	build.CMPQ(point, last)
	build.CMOVQGT(last, point)
	b := block{side, vec.Copy(point), build.GP64(), lines, pitch, nil}
	build.IMULQ(pitch.One, b.tile)
	build.ADDQ(tile, b.tile)
	build.IMUL3Q(operand.U8(item), point, b.data)
	build.ADDQ(vec.Arg("data"), b.data)
	move(b)
	build.ADDQ(operand.U8(side), point)
	build.CMPQ(point, vec.Arg("points"))
	build.JLT(operand.LabelRef("block"))
	nextStrip(w, side, tile, lines, strips)
}

func turnShort(verb string, w vec.Width, item int, move func(block)) {
	vec.Func(fmt.Sprintf("%sShort%d%v", verb, item, w), "func(tile, data *byte, lines *int, strips, pitch int, mask *byte)", "is a shortKernel.")
	tile, strips := vec.Copy(vec.Arg("tile")), vec.Copy(vec.Arg("strips"))
	b := block{int(w) / item, build.GP64(), vec.Copy(vec.Arg("data")), vec.Copy(vec.Arg("lines")), vec.NewStride(vec.Arg("pitch")), loadMask(w, "mask")}
	build.Label("strip")
	build.MOVQ(tile, b.tile)
	move(b)
	nextStrip(w, b.side, tile, b.lines, strips)
}

func nextStrip(w vec.Width, side int, tile, lines, strips reg.GPVirtual) {
	advance(tile, int(w))
	advance(lines, side*word)
	build.DECQ(strips)
	build.JNZ(operand.LabelRef("strip"))
	vec.Return()
}

// copyRows emits the copy of a column of vectors, or of their first bytes.
func copyRows(w vec.Width) {
	vec.Func(fmt.Sprint("copyRows", w), "func(dst, src *byte, rows, dstStep, srcStep int, dstMask, srcMask *byte)", "is a rowsKernel.")
	dst, src, rows := vec.Copy(vec.Arg("dst")), vec.Copy(vec.Arg("src")), vec.Copy(vec.Arg("rows"))
	to, from := loadMask(w, "dstMask"), loadMask(w, "srcMask")
	build.Label("row")
	to.store(from.load(vec.At(src)), vec.At(dst))
	build.ADDQ(vec.Arg("dstStep"), dst)
	build.ADDQ(vec.Arg("srcStep"), src)
	build.DECQ(rows)
	build.JNZ(operand.LabelRef("row"))
	vec.Return()
}
