package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// mask picks some 4-byte lanes of a vector. Memory under the others is not touched, and loads as zero.
type mask struct {
	w     vec.Width
	lanes reg.Register
}

// loadMask picks the lanes that are negative in the vector that an argument points to.
func loadMask(w vec.Width, arg string) *mask {
	signs := w.Load(vec.At(vec.Copy(vec.Arg(arg))))
	if w != vec.ZMM {
		return &mask{w, signs}
	}
	k := build.K()
	build.VPMOVD2M(signs, k)
	return &mask{w, k}
}

func (k *mask) load(m operand.Mem) value {
	v := k.w.New()
	if k.w == vec.ZMM {
		build.VMOVUPS_Z(m, k.lanes, v)
	} else {
		build.VMASKMOVPS(m, k.lanes, v)
	}
	return v
}

func (k *mask) store(v value, m operand.Mem) {
	if k.w == vec.ZMM {
		build.VMOVUPS(v, k.lanes, m)
	} else {
		build.VMASKMOVPS(v, k.lanes, m)
	}
}
