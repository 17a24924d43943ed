package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// These are the values of fold.Mode.
const (
	all = iota
	toFirst
	gather
	scatter
)

// A variant is the batches that have a loop of their own. The others share one for every mode and size.
type variant struct {
	mode, size int
	sorted     bool
}

const sortedBit = 4

func (v variant) code() uint32 {
	code := v.size<<3 | v.mode
	if v.sorted {
		code |= sortedBit
	}
	return uint32(code)
}

// A repertoire lists variants, commonest first. Inside a hexahedral mesh, faces make groups of 2 and edges
// of 4 or so, which may come in runs. Vertices make larger groups, which do not.
type repertoire struct {
	alone, inRuns []variant
	sorted        []variant // alone, and as parts of runs and items
	wide          bool      // there are loops for AVX-512
}

func variants(mode int, sorted bool, sizes ...int) (list []variant) {
	for _, size := range sizes {
		list = append(list, variant{mode, size, sorted})
	}
	return list
}

var (
	// Sums are what solvers repeat.
	thorough = repertoire{
		alone: append(append(variants(all, false, 2, 4, 8, 3), variants(gather, false, 3, 2, 5, 4)...), variants(toFirst, false, 2, 4)...),
		inRuns: append(append(variants(all, false, 2, 4), variants(gather, false, 2, 3)...),
			variant{all, 4, true}, variant{toFirst, 2, false}),
		sorted: append(variants(all, true, 4, 8, 3, 5, 6, 7), variants(gather, true, 5, 9, 4, 6, 7, 8)...),
		wide:   true,
	}
	lean    = repertoire{alone: variants(all, false, 2, 4), inRuns: variants(all, false, 2)}
	copying = repertoire{alone: variants(scatter, false, 2, 3, 4), inRuns: variants(scatter, false, 2, 3), wide: true}
)

type instruction func(...operand.Op)

// An operation is one kernel's arithmetic.
type operation struct {
	name   string
	number int // bytes
	// combine combines a vector, in a register or in memory, into sum. If it is nil, the first value stands.
	combine func(term operand.Op, sum reg.VecVirtual)
	// single, if set, does that for one number in memory.
	single instruction
	// prepare, if set, emits what combine needs once.
	prepare  func()
	min, max instruction // for sorting
	repertoire
}

type floats struct {
	number                             int
	add, addOne, mul, mulOne, min, max instruction
}

func operations() (ops []operation) {
	for _, f := range []floats{
		{4, build.VADDPS, build.VADDSS, build.VMULPS, build.VMULSS, build.VMINPS, build.VMAXPS},
		{8, build.VADDPD, build.VADDSD, build.VMULPD, build.VMULSD, build.VMINPD, build.VMAXPD},
	} {
		name := func(verb string) string { return fmt.Sprint(verb, "Float", 8*f.number) }
		ops = append(ops,
			operation{name: fmt.Sprint("first", 8*f.number), number: f.number, repertoire: copying},
			operation{name: name("sum"), number: f.number, combine: by(f.add), single: f.addOne, min: f.min, max: f.max, repertoire: thorough},
			operation{name: name("product"), number: f.number, combine: by(f.mul), single: f.mulOne, repertoire: lean},
			operation{name: name("min"), number: f.number, combine: f.least, repertoire: lean},
			f.greatest(name("max")))
	}
	integers := func(name string, number int, combine func(operand.Op, reg.VecVirtual)) operation {
		return operation{name: name, number: number, combine: combine, repertoire: lean}
	}
	return append(ops,
		integers("sumInt32", 4, by(build.VPADDD)), integers("minInt32", 4, by(build.VPMINSD)), integers("maxInt32", 4, by(build.VPMAXSD)),
		integers("sumInt64", 8, by(build.VPADDQ)), integers("minInt64", 8, pickInt64(false)), integers("maxInt64", 8, pickInt64(true)))
}

func by(i instruction) func(operand.Op, reg.VecVirtual) {
	return func(term operand.Op, sum reg.VecVirtual) { i(term, sum, sum) }
}

func widthOf(v reg.VecVirtual) vec.Width { return vec.Width(v.Size()) }

func inRegister(term operand.Op, like reg.VecVirtual) operand.Op {
	if m, ok := term.(operand.Mem); ok {
		return widthOf(like).Load(m)
	}
	return term
}

// least is Go's min, to the bit. On a tie or a NaN the instruction returns one fixed operand,
// so both orders together keep a NaN, and the sign of a zero.
func (f floats) least(term operand.Op, sum reg.VecVirtual) {
	term, other := inRegister(term, sum), widthOf(sum).New()
	f.min(sum, term, other)
	f.min(term, sum, sum)
	build.VORPS(other, sum, sum)
}

// greatest is Go's max, which is the least of the negated values, negated.
func (f floats) greatest(name string) operation {
	var signs reg.VecVirtual
	prepare := func() {
		signs = build.YMM()
		build.VPCMPEQD(signs, signs, signs)
		map[int]instruction{4: build.VPSLLD, 8: build.VPSLLQ}[f.number](operand.U8(8*f.number-1), signs, signs)
	}
	combine := func(term operand.Op, sum reg.VecVirtual) {
		sign, negated := operand.Op(signs), widthOf(sum).New()
		if widthOf(sum) == vec.XMM {
			sign = signs.AsX()
		}
		build.VXORPS(term, sign, negated)
		build.VXORPS(sum, sign, sum)
		f.least(negated, sum)
		build.VXORPS(sum, sign, sum)
	}
	return operation{name: name, number: f.number, combine: combine, prepare: prepare, repertoire: lean}
}

func pickInt64(greater bool) func(operand.Op, reg.VecVirtual) {
	return func(term operand.Op, sum reg.VecVirtual) {
		term, better := inRegister(term, sum), widthOf(sum).New()
		if greater {
			build.VPCMPGTQ(sum, term, better)
		} else {
			build.VPCMPGTQ(term, sum, better)
		}
		build.VBLENDVPD(better, term, sum, sum)
	}
}
