package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// butterflies emits the step that weighs radix rows and transforms them in registers.
// Loads are what limits it, so its loop keeps all that it can in registers.
func (u unit) butterflies(radix int) {
	vec.Func(u.name(fmt.Sprint("radix", radix)), "func("+stepArgs+")", "is a butterflyKernel.")
	n, kept := network{u, func(re, im float64) value { return u.pair(u.constant(re, im)) }}, keptConstants{unit: u}
	if u.w == vec.ZMM {
		n.constants = kept.get
	}
	w, prefetches := newWalk(), (radix+1)/2
	dst, src, ahead, width, column := arg("dst"), arg("src"), arg("ahead"), arg("width"), build.GP64()
	build.JMP(operand.LabelRef("constants"))
	build.Label("entry")
	build.XORQ(column, column)
	build.Label("vector")
	x := make([]value, radix)
	for i := range x {
		x[i] = u.w.New()
	}
	rows("loaded", w.from, src, column, radix, func(i int, m operand.Mem) { build.VMOVUPS(m, x[i]) })
	w.prefetch("prefetched", func(label string, fetch func(operand.Mem)) {
		rows(label, w.next, ahead, column, prefetches, func(_ int, m operand.Mem) { fetch(m) })
	})
	weigh := func(i int) { u.weigh(x[i], vec.At(w.weights).Offset(2*u.float*i)) }
	w.ifFlag(weighted, "weighed", func() {
		for i := 1; i < radix; i++ {
			weigh(i)
		}
		w.ifFlag(firstWeighted, "first_weighed", func() { weigh(0) })
	})
	y := n.dft(x)
	w.eitherStore("stored", func(label string, stream bool) {
		rows(label, w.to, dst, column, radix, func(i int, m operand.Mem) { vec.Store(y[i], m, stream) })
	})
	advance(column, int(u.w))
	build.CMPQ(column, width)
	build.JLT(operand.LabelRef("vector"))
	advance(w.from, (radix+1)*word)
	advance(w.to, (radix+1)*word)
	advance(w.next, (prefetches+1)*word)
	advance(w.weights, radix*2*u.float)
	w.end()

	build.Label("constants")
	kept.load()
	build.JMP(operand.LabelRef("entry"))
}

// rows visits the n rows that a table names next: a stride, which is 0 unless they are evenly spaced, and then their offsets.
func rows(label string, table, base, column reg.GPVirtual, n int, visit func(i int, m operand.Mem)) {
	at := build.GP64()
	build.LEAQ(vec.At(base).Idx(column, 1), at)
	if n > 2 {
		stride := vec.Copy(entry(table, 0))
		build.TESTQ(stride, stride)
		build.JEQ(operand.LabelRef(label + "_by_table"))
		build.ADDQ(entry(table, 1), at)
		for i := range n {
			if i > 0 && i%3 == 0 {
				build.LEAQ(vec.At(at).Idx(stride, 2), at)
				build.ADDQ(stride, at)
			}
			visit(i, []operand.Mem{vec.At(at), vec.At(at).Idx(stride, 1), vec.At(at).Idx(stride, 2)}[i%3])
		}
		build.JMP(operand.LabelRef(label))
		build.Label(label + "_by_table")
		defer build.Label(label)
	}
	for i := range n {
		visit(i, row(at, entry(table, 1+i)))
	}
}

// keptConstants hands out registers, which it fills once it knows them all.
type keptConstants struct {
	unit
	pairs  [][2]float64
	values []value
}

func (k *keptConstants) get(re, im float64) value {
	if !slices.Contains(k.pairs, [2]float64{re, im}) {
		k.pairs, k.values = append(k.pairs, [2]float64{re, im}), append(k.values, k.w.New())
	}
	return k.values[slices.Index(k.pairs, [2]float64{re, im})]
}

func (k *keptConstants) load() {
	for i, pair := range k.pairs {
		k.loadPair(k.constant(pair[0], pair[1]), k.values[i])
	}
}
