package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// These are the offsets of fold.batch's fields, and its size.
const (
	batchFrom  = 0
	batchTo    = 8
	batchSize  = 16
	batchRun   = 20
	batchAhead = 24
	batchStep  = 28
	batchBytes = 32
)

// stepBits is the logarithm of fold.stepUnit.
const stepBits = 8

// A walk is a kernel's state. It takes batches in turn, and a batch's runs a part at a time.
type walk struct {
	operation
	item, index, end, next, step reg.GPVirtual
	code, n                      reg.GPVirtual // until a loop starts
	batch, done, offset, later   operand.Mem   // later is the offset of the next part
}

func kernel(op operation) {
	vec.Func(op.name, "func(first, rest *byte, indices *uint32, batches *int, n, item, mode, sortFrom, longest int) (done int)",
		"is a [kernel].")
	w := &walk{operation: op, item: vec.Copy(vec.Arg("item"))}
	locals := build.AllocLocal(32)
	w.batch, w.done, w.offset, w.later = locals, locals.Offset(8), locals.Offset(16), locals.Offset(24)
	if op.prepare != nil {
		op.prepare()
	}
	build.MOVQ(vec.Copy(vec.Arg("batches")), w.batch)
	build.MOVQ(operand.U32(0), w.done)

	build.Label("batch")
	offset := build.GP64()
	build.XORL(offset.As32(), offset.As32())
	build.Label("part")
	w.startPart(offset)
	w.units()

	build.Label("looped")
	build.MOVQ(w.later, offset)
	build.CMPQ(offset, w.runBytes(vec.Copy(w.batch)))
	build.JLT(operand.LabelRef("part"))
	build.Label("finished")
	build.ADDQ(operand.U8(batchBytes), w.batch)
	done := vec.Copy(w.done)
	build.INCQ(done)
	build.MOVQ(done, w.done)
	build.CMPQ(done, vec.Arg("n"))
	build.JLT(operand.LabelRef("batch"))
	build.Label("stop")
	build.Store(vec.Copy(w.done), build.ReturnIndex(0))
	vec.Return()
}

func load32(m operand.Mem) reg.GPVirtual {
	r := build.GP64()
	build.MOVL(m, r.As32())
	return r
}

func (w *walk) scaled(m operand.Mem) reg.GPVirtual {
	r := load32(m)
	build.IMULQ(w.item, r)
	return r
}

func (w *walk) runBytes(batch reg.GPVirtual) reg.GPVirtual {
	return w.scaled(vec.At(batch).Offset(batchRun))
}

// startPart loads the batch, and leaves in n the bytes of its runs from an offset on.
func (w *walk) startPart(offset reg.GPVirtual) {
	batch, indices := vec.Copy(w.batch), vec.Copy(vec.Arg("indices"))
	field := vec.At(batch).Offset
	w.index, w.end = vec.Copy(field(batchFrom)), vec.Copy(field(batchTo))
	build.LEAQ(vec.At(indices).Idx(w.index, 4), w.index)
	build.LEAQ(vec.At(indices).Idx(w.end, 4), w.end)
	w.next, w.step = w.scaled(field(batchAhead)), w.scaled(field(batchStep))
	build.ADDQ(vec.Arg("rest"), w.next)
	build.SHRQ(operand.U8(stepBits), w.step)

	size := load32(field(batchSize))
	w.code = vec.Copy(vec.Arg("mode"))
	build.LEAQ(vec.At(w.code).Idx(size, 8), w.code)
	build.CMPQ(size, vec.Arg("sortFrom"))
	if w.sorted == nil {
		build.JGE(operand.LabelRef("stop"))
	} else {
		build.JLT(operand.LabelRef("coded"))
		build.ORQ(operand.U8(sortedBit), w.code)
		build.Label("coded")
	}
	w.n = w.runBytes(batch)
	build.CMPQ(w.n, operand.U8(w.number))
	build.JEQ(operand.LabelRef("alone"))
	build.MOVQ(offset, w.offset)
	build.SUBQ(offset, w.n)
}

// units emits the loops for each length of a part, longest first.
func (w *walk) units() {
	longest := operand.Op(vec.Arg("longest"))
	if !w.wide {
		longest = vec.Copy(operand.U32(2 * vec.YMM))
	}
	build.CMPQ(w.n, longest)
	build.CMOVQGT(longest, w.n)
	for size := int(vec.ZMM); size > w.number; size /= 2 {
		if !w.wide && (size > int(vec.YMM) || size < int(vec.XMM)) {
			continue
		}
		name, shorter := fmt.Sprint("twice_", size), fmt.Sprint("under_", size)
		// Two narrower vectors do as well for a length of exactly one, if there are any.
		build.CMPQ(w.n, operand.U8(size))
		if size > int(vec.XMM) {
			build.JLE(operand.LabelRef(shorter))
		} else {
			build.JLT(operand.LabelRef(shorter))
		}
		l := w.startLoop(size, 2)
		w.choose(name, l, w.inRuns, func() {
			if w.sorted != nil {
				build.TESTQ(operand.U32(sortedBit), w.code)
				build.JNZ(operand.LabelRef("single"))
			}
			l.anySize(name)
		})
		build.Label(shorter)
	}

	build.Label("single")
	build.MOVQ(operand.U32(w.number), w.n)
	l := w.startLoop(w.number, 1)
	w.choose("single", l, w.sorted, func() {
		if w.sorted != nil {
			build.TESTQ(operand.U32(sortedBit), w.code)
			build.JNZ(operand.LabelRef("stop"))
		}
		l.anySize("single")
	})

	// Where a run is one number, an address can hold an index as it is.
	build.Label("alone")
	l = &loop{walk: w, bytes: w.number, plain: true, exit: "finished"}
	l.first, l.rest = []reg.GPVirtual{vec.Copy(vec.Arg("first"))}, []reg.GPVirtual{vec.Copy(vec.Arg("rest"))}
	w.choose("alone", l, w.alone, func() {
		build.MOVQ(operand.U32(0), w.offset)
		build.JMP(operand.LabelRef("single"))
	})
}

// startLoop readies a loop that takes n bytes in one move, or in two that may overlap.
func (w *walk) startLoop(bytes, moves int) *loop {
	l := &loop{walk: w, bytes: bytes, exit: "looped"}
	bases := func(name string) []reg.GPVirtual {
		base := vec.Copy(vec.Arg(name))
		build.ADDQ(w.offset, base)
		if moves == 1 {
			return []reg.GPVirtual{base}
		}
		second := build.GP64()
		build.LEAQ(vec.At(base).Idx(w.n, 1).Offset(-bytes), second)
		return []reg.GPVirtual{base, second}
	}
	l.first, l.rest = bases("first"), bases("rest")
	build.ADDQ(w.offset, w.n)
	build.MOVQ(w.n, w.later)
	return l
}

// choose emits the variants' loops, and what happens for any other code.
func (w *walk) choose(name string, l *loop, variants []variant, otherwise func()) {
	label := func(v variant) string { return fmt.Sprint(name, "_", v.code()) }
	for _, v := range variants {
		build.CMPQ(w.code, operand.U32(v.code()))
		build.JEQ(operand.LabelRef(label(v)))
	}
	otherwise()
	for _, v := range variants {
		l.emit(v, label(v))
	}
}
