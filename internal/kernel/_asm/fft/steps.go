package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// butterflies emits the step that weighs radix rows and transforms them in registers.
func (u unit) butterflies(radix int) {
	vec.Func(u.name(fmt.Sprint("radix", radix)), "func("+stepArgs+")", "is a butterflyKernel.")
	n := network{u, func(re, im float64) value { return u.pair(u.constant(re, im)) }}
	w, prefetches := newWalk(), (radix+1)/2
	w.across(u.w, operand.U8(u.w), operand.U8(u.w), func() {
		x := make([]value, radix)
		for i := range x {
			x[i] = u.w.Load(row(w.src, entry(w.from, i)))
		}
		for i := range prefetches {
			w.prefetch(entry(w.next, i))
		}
		ifWeighted("weighed", func() {
			for i, v := range x {
				u.weigh(v, vec.At(w.weights).Offset(2*u.float*i))
			}
		})
		if u.w == vec.ZMM {
			n.constants = remembering(n.constants)
		}
		y := n.dft(x)
		eitherStore("stored", func(stream bool) {
			for i, v := range y {
				vec.Store(v, row(w.dst, entry(w.to, i)), stream)
			}
		})
	})
	advance(w.from, radix*word)
	advance(w.to, radix*word)
	advance(w.next, prefetches*word)
	advance(w.weights, radix*2*u.float)
	w.end()
}

// remembering keeps constants in registers from one use to the next.
func remembering(load func(re, im float64) value) func(re, im float64) value {
	loaded := map[[2]float64]value{}
	return func(re, im float64) value {
		key := [2]float64{re, im}
		if loaded[key] == nil {
			loaded[key] = load(re, im)
		}
		return loaded[key]
	}
}

// mix emits the step that makes each row from two others and their swapped parts.
func (u unit) mix() {
	vec.Func(u.name("mix"), "func("+stepArgs+", dstStep, srcStep int)", "is a mixKernel.")
	w := newWalk()
	var factors [4]value
	for i := range factors {
		factors[i] = u.pair(vec.At(w.weights).Offset(2 * u.float * i))
	}
	w.across(u.w, vec.Arg("dstStep"), vec.Arg("srcStep"), func() {
		var halves [2]value
		for i := range halves {
			x := u.w.Load(row(w.src, entry(w.from, i)))
			halves[i] = u.times(u.swap(x), factors[2*i+1])
			u.accumulate(halves[i], x, factors[2*i])
		}
		w.prefetch(entry(w.next, 0))
		sum, to := u.add(halves[0], halves[1]), row(w.dst, entry(w.to, 0))
		eitherStore("stored", func(stream bool) { vec.Store(sum, to, stream) })
	})
	advance(w.from, 2*word)
	advance(w.to, word)
	advance(w.next, word)
	advance(w.weights, len(factors)*2*u.float)
	w.end()
}

// product emits the kernel that multiplies two runs of complex numbers.
func (u unit) product() {
	vec.Func(u.name("product"), "func(dst, x, y *byte, bytes int)", "is a productKernel.")
	dst, x, y, at := vec.Copy(vec.Arg("dst")), vec.Copy(vec.Arg("x")), vec.Copy(vec.Arg("y")), vec.Copy(operand.U32(0))
	build.Label("vector")
	a, b := u.w.Load(vec.At(x).Idx(at, 1)), u.w.Load(vec.At(y).Idx(at, 1))
	re, im := u.parts(b)
	u.pick(build.VFMADDSUB132PS, build.VFMADDSUB132PD)(re, u.times(u.swap(a), im), a)
	vec.Store(a, vec.At(dst).Idx(at, 1), false)
	advance(at, int(u.w))
	build.CMPQ(at, vec.Arg("bytes"))
	build.JLT(operand.LabelRef("vector"))
	vec.Return()
}

// outputPairs is how many pairs of outputs an odd butterfly sums at once. Fewer would leave the multipliers waiting.
const outputPairs = 4

// oddButterflies emits the step for any odd radix. It is network.prime with loops, and keeps the sums and differences in memory.
func (u unit) oddButterflies() {
	vec.Func(u.name("odd"), "func("+stepArgs+", radix int, circle, room *byte)", "is an oddKernel.")
	signs := u.pair(u.constant(1, -1))
	w := newWalk()
	w.across(u.w, operand.U8(u.w), operand.U8(u.w), func() {
		first, total := u.foldInputs(w, signs)
		vec.Store(total, row(w.dst, entry(w.to, 0)), false)
		u.sumOutputs(w, first)
	})
	radix := vec.Copy(vec.Arg("radix"))
	build.LEAQ(vec.At(w.from).Idx(radix, word), w.from)
	build.LEAQ(vec.At(w.to).Idx(radix, word), w.to)
	build.LEAQ(vec.At(w.next).Idx(radix, word/2).Offset(word/2), w.next)
	for range 2 {
		build.LEAQ(vec.At(w.weights).Idx(radix, uint8(u.float)), w.weights)
	}
	w.end()
}

// foldInputs fills room with the sum and the rotated difference of each input and its mirror image.
func (u unit) foldInputs(w *walk, signs value) (first, total value) {
	load := func(label string, i operand.Op) value {
		index := vec.Copy(i)
		x := u.w.Load(row(w.src, vec.At(w.from).Idx(index, word)))
		ifWeighted(label, func() {
			build.ADDQ(index, index)
			u.weigh(x, vec.At(w.weights).Idx(index, uint8(u.float)))
		})
		return x
	}
	first = load("first", operand.U32(0))
	total = u.clone(first)
	w.prefetch(entry(w.next, 0))
	low, high, room := vec.Copy(operand.U32(1)), vec.Copy(vec.Arg("radix")), vec.Copy(vec.Arg("room"))
	build.DECQ(high)
	build.Label("fold")
	x, y := load("low", low), load("high", high)
	w.prefetch(vec.At(w.next).Idx(low, word))
	sum := u.add(x, y)
	u.pick(build.VADDPS, build.VADDPD)(sum, total, total)
	vec.Store(sum, vec.At(room), false)
	vec.Store(u.times(u.swap(u.sub(x, y)), signs), vec.At(room).Offset(int(u.w)), false)
	advance(room, 2*int(u.w))
	build.INCQ(low)
	build.DECQ(high)
	build.CMPQ(low, high)
	build.JLT(operand.LabelRef("fold"))
	return first, total
}

// sumOutputs stores all outputs but the first.
func (u unit) sumOutputs(w *walk, first value) {
	low, circle := vec.Copy(operand.U32(0)), vec.Copy(vec.Arg("circle"))
	build.Label("outputs")
	var sums [outputPairs][2]value
	for i := range sums {
		sums[i] = [2]value{u.clone(first), u.w.New()}
		build.VXORPS(first, first, sums[i][1])
	}
	room, left := vec.Copy(vec.Arg("room")), vec.Copy(vec.Arg("radix"))
	build.SHRQ(operand.U8(1), left)
	build.Label("products")
	for part := range 2 {
		x := u.w.Load(vec.At(room).Offset(part * int(u.w)))
		for i := range sums {
			u.withScalar(u.pick(build.VFMADD231PS, build.VFMADD231PD), u.pick(build.VFMADD231PS_BCST, build.VFMADD231PD_BCST),
				vec.At(circle).Offset((2*i+part)*u.float), x, sums[i][part])
		}
	}
	advance(room, 2*int(u.w))
	advance(circle, 2*outputPairs*u.float)
	build.DECQ(left)
	build.JNZ(operand.LabelRef("products"))
	for _, sum := range sums {
		build.INCQ(low)
		high := vec.Copy(vec.Arg("radix"))
		build.SUBQ(low, high)
		vec.Store(u.add(sum[0], sum[1]), row(w.dst, vec.At(w.to).Idx(low, word)), false)
		vec.Store(u.sub(sum[0], sum[1]), row(w.dst, vec.At(w.to).Idx(high, word)), false)
		build.DECQ(high)
		build.CMPQ(low, high)
		build.JEQ(operand.LabelRef("summed"))
	}
	build.JMP(operand.LabelRef("outputs"))
	build.Label("summed")
}
