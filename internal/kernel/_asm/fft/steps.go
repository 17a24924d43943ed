package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// mix emits the step that makes each row from two others and their swapped parts.
func (u unit) mix() {
	vec.Func(u.name("mix"), "func("+stepArgs+", dstStep, srcStep int)", "is a mixKernel.")
	w, dstStep, srcStep := newWalk(), arg("dstStep"), arg("srcStep")
	build.Label("entry")
	var factors [4]value
	for i := range factors {
		factors[i] = u.pair(vec.At(w.weights).Offset(2 * u.float * i))
	}
	start := func(name string, offset operand.Mem) reg.GPVirtual {
		p := arg(name)
		build.ADDQ(offset, p)
		return p
	}
	dst, ahead := start("dst", entry(w.to, 0)), start("ahead", entry(w.next, 0))
	sources := [2]reg.GPVirtual{start("src", entry(w.from, 0)), start("src", entry(w.from, 1))}
	across(u.w, ahead, func() {
		var halves [2]value
		for i, src := range sources {
			x := u.w.Load(vec.At(src))
			halves[i] = u.times(u.swap(x), factors[2*i+1])
			u.accumulate(halves[i], x, factors[2*i])
			build.ADDQ(srcStep, src)
		}
		w.prefetchOne("prefetched", vec.At(ahead))
		sum := u.add(halves[0], halves[1])
		w.eitherStore("stored", func(_ string, stream bool) { vec.Store(sum, vec.At(dst), stream) })
		build.ADDQ(dstStep, dst)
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
	dst, x, y, at := arg("dst"), arg("x"), arg("y"), vec.Copy(operand.U32(0))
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
	w := oddWalk{walk: newWalk()}
	build.Label("entry")
	w.dst, w.src, w.ahead = arg("dst"), arg("src"), arg("ahead")
	across(u.w, w.ahead, func() {
		first, total := u.foldInputs(w, signs)
		vec.Store(total, row(w.dst, entry(w.to, 0)), false)
		u.sumOutputs(w, first)
		advance(w.dst, int(u.w))
		advance(w.src, int(u.w))
	})
	radix := arg("radix")
	build.LEAQ(vec.At(w.from).Idx(radix, word), w.from)
	build.LEAQ(vec.At(w.to).Idx(radix, word), w.to)
	build.LEAQ(vec.At(w.next).Idx(radix, word/2).Offset(word/2), w.next)
	for range 2 {
		build.LEAQ(vec.At(w.weights).Idx(radix, uint8(u.float)), w.weights)
	}
	w.end()
}

// oddWalk has what the tables' offsets are added to.
type oddWalk struct {
	*walk
	dst, src, ahead reg.GPVirtual
}

// foldInputs fills room with the sum and the rotated difference of each input and its mirror image.
func (u unit) foldInputs(w oddWalk, signs value) (first, total value) {
	load := func(label string, i operand.Op) value {
		index := vec.Copy(i)
		x := u.w.Load(row(w.src, vec.At(w.from).Idx(index, word)))
		w.ifFlag(weighted, label, func() {
			build.ADDQ(index, index)
			u.weigh(x, vec.At(w.weights).Idx(index, uint8(u.float)))
		})
		return x
	}
	first = load("first", operand.U32(0))
	total = u.clone(first)
	w.prefetchOne("first_prefetched", row(w.ahead, entry(w.next, 0)))
	low, high, room := vec.Copy(operand.U32(1)), arg("radix"), arg("room")
	build.DECQ(high)
	build.Label("fold")
	x, y := load("low", low), load("high", high)
	w.prefetchOne("prefetched", row(w.ahead, vec.At(w.next).Idx(low, word)))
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
func (u unit) sumOutputs(w oddWalk, first value) {
	low, circle := vec.Copy(operand.U32(0)), arg("circle")
	build.Label("outputs")
	var sums [outputPairs][2]value
	for i := range sums {
		sums[i] = [2]value{u.clone(first), u.w.New()}
		build.VXORPS(first, first, sums[i][1])
	}
	room, left := arg("room"), arg("radix")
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
		high := arg("radix")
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
