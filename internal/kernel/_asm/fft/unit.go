package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// value is a register of complex numbers, one from each of several lines.
type value = reg.VecVirtual

// unit emits complex arithmetic for one vector width and precision.
type unit struct {
	w     vec.Width
	float int // bytes
	pool  constantPool
}

// constantPool holds the constants emitted so far, by name.
type constantPool map[string]operand.Mem

type instruction = func(...operand.Op)

func (u unit) name(kernel string) string { return fmt.Sprintf("%sF%d%v", kernel, 8*u.float, u.w) }

func (u unit) pick(single, double instruction) instruction {
	if u.float == 4 {
		return single
	}
	return double
}

// apply returns a fresh register that an instruction has written.
func (u unit) apply(op instruction, operands ...operand.Op) value {
	v := u.w.New()
	op(append(operands, v)...)
	return v
}

func (u unit) clone(x value) value    { return u.apply(build.VMOVAPS, x) }
func (u unit) add(x, y value) value   { return u.apply(u.pick(build.VADDPS, build.VADDPD), y, x) }
func (u unit) sub(x, y value) value   { return u.apply(u.pick(build.VSUBPS, build.VSUBPD), y, x) }
func (u unit) times(x, y value) value { return u.apply(u.pick(build.VMULPS, build.VMULPD), y, x) }

// accumulate adds the products of x's and y's parts to sum.
func (u unit) accumulate(sum, x, y value) { u.pick(build.VFMADD231PS, build.VFMADD231PD)(y, x, sum) }

// swap exchanges the real and imaginary parts.
func (u unit) swap(x value) value {
	if u.float == 4 {
		return u.apply(build.VPERMILPS, operand.U8(0xb1), x)
	}
	return u.apply(build.VPERMILPD, operand.U8(0x55), x)
}

// parts returns the real parts in both places of each number, and the imaginary parts likewise.
func (u unit) parts(x value) (re, im value) {
	if u.float == 4 {
		return u.apply(build.VMOVSLDUP, x), u.apply(build.VMOVSHDUP, x)
	}
	return u.apply(build.VMOVDDUP, x), u.apply(build.VPERMILPD, operand.U8(0xff), x)
}

// withScalar emits an instruction whose first operand is the number at m, in every place.
func (u unit) withScalar(plain, broadcasting instruction, m operand.Mem, rest ...operand.Op) {
	if u.w == vec.ZMM {
		broadcasting(append([]operand.Op{m}, rest...)...)
		return
	}
	plain(append([]operand.Op{u.apply(u.pick(build.VBROADCASTSS, build.VBROADCASTSD), m)}, rest...)...)
}

// weigh multiplies x, in place, by the complex number at m.
func (u unit) weigh(x value, m operand.Mem) {
	cross := u.swap(x)
	u.withScalar(u.pick(build.VMULPS, build.VMULPD), u.pick(build.VMULPS_BCST, build.VMULPD_BCST), m.Offset(u.float), cross, cross)
	u.withScalar(u.pick(build.VFMADDSUB132PS, build.VFMADDSUB132PD), u.pick(build.VFMADDSUB132PS_BCST, build.VFMADDSUB132PD_BCST), m, cross, x)
}

// pair returns the two numbers at m, in every complex number's place.
func (u unit) pair(m operand.Mem) value {
	v := u.w.New()
	u.loadPair(m, v)
	return v
}

func (u unit) loadPair(m operand.Mem, v value) {
	switch {
	case u.float == 4:
		build.VBROADCASTSD(m, v)
	case u.w == vec.ZMM:
		build.VBROADCASTF64X2(m, v)
	default:
		build.VBROADCASTF128(m, v)
	}
}

// constant returns the address of a pair of numbers.
func (u unit) constant(re, im float64) operand.Mem {
	words := []operand.U64{operand.U64(math.Float64bits(re)), operand.U64(math.Float64bits(im))}
	if u.float == 4 {
		words = []operand.U64{operand.U64(math.Float32bits(float32(re))) | operand.U64(math.Float32bits(float32(im)))<<32}
	}
	key := fmt.Sprint(words)
	if _, known := u.pool[key]; !known {
		u.pool[key] = build.GLOBL(fmt.Sprint("pair", len(u.pool)), build.RODATA|build.NOPTR)
		for i, word := range words {
			build.DATA(8*i, word)
		}
	}
	return u.pool[key]
}
