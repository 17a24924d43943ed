package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// nestArgs describe rows along two axes.
const nestArgs = "dst, src *byte, run, rows, dstRow, srcRow, planes, dstPlane, srcPlane int"

// A cursor walks the rows of one side, whose name starts those of its arguments.
type cursor struct {
	name string
	at   reg.GPVirtual
}

func newCursor(name string) cursor { return cursor{name, load(name)} }

// nest emits the loops over all rows, and the return.
func nest(name string, cursors []cursor, row func()) {
	build.Label(name + "_plane")
	rows := load("rows")
	var starts []reg.GPVirtual
	for _, c := range cursors {
		starts = append(starts, vec.Copy(c.at))
	}
	build.Label(name + "_row")
	row()
	for _, c := range cursors {
		build.ADDQ(vec.Arg(c.name+"Row"), c.at)
	}
	build.DECQ(rows)
	build.JNZ(operand.LabelRef(name + "_row"))
	for i, c := range cursors {
		build.MOVQ(vec.Arg(c.name+"Plane"), c.at)
		build.ADDQ(starts[i], c.at)
	}
	build.DECQ(vec.Arg("planes"))
	build.JNZ(operand.LabelRef(name + "_plane"))
	vec.Return()
}

// either emits two versions of the rest of a kernel, for when x is 0 and for when it is not.
func either(name string, x reg.GPVirtual, rest func(name string, set bool)) {
	build.TESTQ(x, x)
	build.JNZ(operand.LabelRef(name))
	rest("not_"+name, false)
	build.Label(name)
	rest(name, true)
}

func beyond(p, by reg.GPVirtual) operand.Mem {
	r := build.GP64()
	build.LEAQ(vec.At(p).Idx(by, 1), r)
	return vec.At(r)
}

// shortRuns emits a kernel that copies two runs from each row, each as its first word and, if that is not all, its last.
func shortRuns(word int) {
	vec.Func(fmt.Sprint("copyShortRuns", word), "func("+nestArgs+", dstGap, srcGap int, next uintptr, nextRow, nextPlane, nextGap int)",
		fmt.Sprintf("copies two runs of %d to %d bytes from each row. Unless next is 0, it prefetches two from there on.", word, 2*word))
	dst, src, next := newCursor("dst"), newCursor("src"), newCursor("next")
	dstGap, srcGap, nextGap, last := load("dstGap"), load("srcGap"), load("nextGap"), load("run")
	build.SUBQ(operand.U8(word), last)
	both := func(to, from operand.Mem) {
		vec.Move(word, to, from)
		vec.Move(word, to.Idx(dstGap, 1), from.Idx(srcGap, 1))
	}
	either("cold", next.at, func(name string, cold bool) {
		cursors := []cursor{dst, src}
		if cold {
			cursors = append(cursors, next)
		}
		either("more_"+name, last, func(name string, more bool) {
			nest(name, cursors, func() {
				if cold {
					build.PREFETCHT0(vec.At(next.at))
					build.PREFETCHT0(vec.At(next.at).Idx(nextGap, 1))
					if more || word >= 16 {
						end := beyond(next.at, last).Offset(word - 1)
						build.PREFETCHT0(end)
						build.PREFETCHT0(end.Idx(nextGap, 1))
					}
				}
				if both(vec.At(dst.at), vec.At(src.at)); more {
					both(beyond(dst.at, last), beyond(src.at, last))
				}
			})
		})
	})
}

// longRuns emits a kernel that copies a run from each row: its first line's worth, the destination's whole lines, and its last.
func longRuns(w vec.Width) {
	vec.Func(fmt.Sprint("copyLongRuns", w), "func("+nestArgs+", dstAhead, srcAhead int)",
		"copies a run of a line or more from each row. Unless dstAhead is 0, it prefetches so many bytes ahead.")
	dst, src := newCursor("dst"), newCursor("src")
	dstAhead, srcAhead, last := load("dstAhead"), load("srcAhead"), load("run")
	build.SUBQ(operand.U8(vec.Line), last)
	either("cold", dstAhead, func(name string, cold bool) {
		nest(name, []cursor{dst, src}, func() {
			var ahead []operand.Mem
			if cold {
				ahead = append(ahead, beyond(dst.at, dstAhead), beyond(src.at, srcAhead))
			}
			at := build.GP64()
			move := func(reach int) {
				for _, p := range ahead {
					build.PREFETCHT0(p.Idx(at, 1).Offset(reach))
				}
				moveLine(w, false, vec.At(dst.at).Idx(at, 1), vec.At(src.at).Idx(at, 1))
			}
			build.XORQ(at, at)
			move(0)
			build.MOVQ(dst.at, at)
			build.ORQ(operand.I8(-vec.Line), at)
			build.NEGQ(at)
			build.CMPQ(at, last)
			build.JGE(operand.LabelRef(name + "_last"))
			build.Label(name + "_line")
			move(0)
			build.ADDQ(operand.U8(vec.Line), at)
			build.CMPQ(at, last)
			build.JLT(operand.LabelRef(name + "_line"))
			build.Label(name + "_last")
			build.MOVQ(last, at)
			move(vec.Line - 1)
		})
	})
}

// streamedRuns emits a kernel that streams the destination's whole lines, and writes the part-lines around them by ordinary stores.
func streamedRuns(w vec.Width) {
	vec.Func(fmt.Sprint("streamLongRuns", w), "func("+nestArgs+", dstAhead, srcAhead int)",
		"copies a run of a line or more from each row, and prefetches so many bytes ahead.")
	dst, src := newCursor("dst"), newCursor("src")
	dstAhead, srcAhead := load("dstAhead"), load("srcAhead")
	nest("stream", []cursor{dst, src}, func() {
		to, from, left := vec.Copy(dst.at), vec.Copy(src.at), load("run")
		// Rows differ in phase, so any end of a later one may be a part-line.
		for _, next := range []operand.Mem{beyond(to, dstAhead), beyond(from, srcAhead)} {
			build.PREFETCHT0(next)
			build.PREFETCHT0(next.Idx(left, 1).Offset(-1))
		}
		head := toLine(to)
		build.SUBQ(head, left)
		partLine("head", to, from, head, func() {})
		wholeLines(w, true, to, from, head, left, func() { build.PREFETCHT0(vec.At(from).Idx(srcAhead, 1)) })
		partLine("tail", to, from, left, func() {})
	})
}
