package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// stepArgs are what every step of a transform takes: see internal/kernel/fft/kernels.go.
const stepArgs = "dst, src *byte, to, from *int, weights *byte, count, width int, ahead uintptr, next *int, flags int"

// word is the size of a table's entries.
const word = 8

// The flags of a step.
const (
	streaming = 1 << iota
	weighted
	firstWeighted
	claiming
)

// walk is a step's outer loop, over the entries of its tables. It starts at the label "entry".
type walk struct {
	to, from, next, weights reg.GPVirtual // the tables, at the current entry
	count, flags            reg.GPVirtual
}

func arg(name string) reg.GPVirtual { return vec.Copy(vec.Arg(name)) }

func newWalk() *walk {
	return &walk{to: arg("to"), from: arg("from"), next: arg("next"), weights: arg("weights"), count: arg("count"), flags: arg("flags")}
}

// across emits a loop over the tile's width. It moves ahead on, and body the other pointers.
func across(width vec.Width, ahead reg.GPVirtual, body func()) {
	left := arg("width")
	build.Label("vector")
	body()
	advance(ahead, int(width))
	build.SUBQ(operand.U8(width), left)
	build.JGT(operand.LabelRef("vector"))
}

// end closes the outer loop, once the tables have been advanced.
func (w *walk) end() {
	build.DECQ(w.count)
	build.JNZ(operand.LabelRef("entry"))
	vec.Return()
}

// row returns the address that a table's entry gives.
func row(base reg.GPVirtual, entry operand.Mem) operand.Mem {
	return vec.At(base).Idx(vec.Copy(entry), 1)
}

func entry(table reg.GPVirtual, i int) operand.Mem { return vec.At(table).Offset(i * word) }

func advance(table reg.GPVirtual, bytes int) { build.ADDQ(operand.U32(bytes), table) }

// ifFlag emits code that runs only if the step has a flag.
func (w *walk) ifFlag(flag int, label string, body func()) {
	build.TESTQ(operand.U32(flag), w.flags)
	build.JEQ(operand.LabelRef(label))
	body()
	build.Label(label)
}

func (w *walk) eitherStore(label string, stores func(label string, stream bool)) {
	build.TESTQ(operand.U32(streaming), w.flags)
	either(label, stores)
}

// prefetch emits code that fetches lines in order to read them or, if the step is claiming, to write them.
func (w *walk) prefetch(label string, body func(label string, fetch func(operand.Mem))) {
	build.TESTQ(operand.U32(claiming), w.flags)
	either(label, func(label string, claim bool) { body(label, func(m operand.Mem) { vec.Prefetch(m, claim) }) })
}

func (w *walk) prefetchOne(label string, m operand.Mem) {
	w.prefetch(label, func(_ string, fetch func(operand.Mem)) { fetch(m) })
}

// either emits code twice, and a branch that picks the form for true unless the zero flag is set.
func either(label string, body func(label string, set bool)) {
	build.JNE(operand.LabelRef(label + "_if"))
	body(label+"_off", false)
	build.JMP(operand.LabelRef(label))
	build.Label(label + "_if")
	body(label+"_on", true)
	build.Label(label)
}
