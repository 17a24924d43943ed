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
	kept       []reg.GPVirtual // their entries, if they fit in registers
	pitch      vec.Stride
	mask       *mask // nil unless the lines are shorter than a vector
}

func (b block) line(i int) operand.Mem {
	if b.kept != nil {
		return vec.At(b.data).Idx(b.kept[i], 1)
	}
	return row(b.data, entry(b.lines, i))
}

// mostKept is how many lines' offsets fit in registers.
const mostKept = 4

func gather(w vec.Width, item int, short bool) {
	turn("gather", w, item, short, func(b block) {
		lines := make([]value, b.side)
		for i := range lines {
			if m := b.line(i); short {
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
		stores := func(_ string, stream bool) {
			// Spare lanes repeat the last line's address, so that line's own lane must come after them.
			for i, v := range slices.Backward(lines) {
				if m := b.line(i); short {
					b.mask.store(v, m)
				} else {
					vec.Store(v, m, stream)
				}
			}
		}
		if short {
			stores("", false)
		} else {
			build.CMPB(vec.Arg("stream"), operand.U8(0))
			either("stored", stores)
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
	tile, lines, strips := arg("tile"), arg("lines"), arg("strips")
	pitch, last := vec.NewStride(vec.Arg("pitch")), arg("points")
	build.SUBQ(operand.U8(side), last)
	build.Label("strip")
	b, point := block{side: side, tile: build.GP64(), data: build.GP64(), lines: lines, pitch: pitch}, vec.Copy(operand.U32(0))
	for i := 0; i < side && side <= mostKept; i++ {
		b.kept = append(b.kept, vec.Copy(entry(lines, i)))
	}
	build.Label("block")
	build.CMPQ(point, last)
	build.CMOVQGT(last, point)
	build.MOVQ(point, b.tile)
	build.IMULQ(pitch.One, b.tile)
	build.ADDQ(tile, b.tile)
	build.IMUL3Q(operand.U8(item), point, b.data)
	build.ADDQ(vec.Arg("data"), b.data)
	move(b)
	build.CMPQ(point, last)
	build.LEAQ(vec.At(point).Offset(side), point)
	build.JLT(operand.LabelRef("block"))
	nextStrip(w, side, tile, lines, strips)
}

func turnShort(verb string, w vec.Width, item int, move func(block)) {
	vec.Func(fmt.Sprintf("%sShort%d%v", verb, item, w), "func(tile, data *byte, lines *int, strips, pitch int, mask *byte)", "is a shortKernel.")
	tile, strips := arg("tile"), arg("strips")
	b := block{side: int(w) / item, tile: build.GP64(), data: arg("data"), lines: arg("lines"), pitch: vec.NewStride(vec.Arg("pitch")), mask: loadMask(w, "mask")}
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
	dst, src, rows := arg("dst"), arg("src"), arg("rows")
	to, from := loadMask(w, "dstMask"), loadMask(w, "srcMask")
	build.Label("row")
	to.store(from.load(vec.At(src)), vec.At(dst))
	build.ADDQ(vec.Arg("dstStep"), dst)
	build.ADDQ(vec.Arg("srcStep"), src)
	build.DECQ(rows)
	build.JNZ(operand.LabelRef("row"))
	vec.Return()
}
