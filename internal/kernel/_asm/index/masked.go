package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// groupItems is how many items one turn of a masked loop takes.
const groupItems = 16

// A lane is the part of an item that one bit of a mask stands for. One of under 4 bytes is widened in the
// register, since compressing it as it is would take more than basic AVX-512.
type lane struct {
	bytes                         int
	load, store, compress, expand func(...operand.Op)
}

func laneFor(width int) lane {
	plain := func(f func(_, _, _ operand.Op)) func(...operand.Op) {
		return func(o ...operand.Op) { f(o[0], o[1], o[2]) }
	}
	switch {
	case width == 1:
		return lane{1, plain(build.VPMOVZXBD_Z), build.VPMOVDB, build.VPCOMPRESSD, build.VPEXPANDD}
	case width == 2:
		return lane{2, plain(build.VPMOVZXWD_Z), build.VPMOVDW, build.VPCOMPRESSD, build.VPEXPANDD}
	case width%8 != 0:
		return lane{4, plain(build.VMOVDQU32_Z), build.VMOVDQU32, build.VPCOMPRESSD, build.VPEXPANDD}
	default:
		return lane{8, plain(build.VMOVDQU64_Z), build.VMOVDQU64, build.VPCOMPRESSQ, build.VPEXPANDQ}
	}
}

func (l lane) inVector() int { return int(vec.ZMM) / max(4, l.bytes) }

type maskedKernel struct {
	gather                             bool
	packed, array, marks, groups, ones reg.GPVirtual
}

// masked emits an AVX-512 kernel that compresses the marked items of an array, or expands into them.
// Every access is under a mask, so it touches nothing else.
func masked(gather bool) {
	vec.Func(verb(gather)+"Masked", "func(packed, array, marks *byte, groups, width int) int",
		"moves the marked items of one or more groups of 16, and returns their bytes. The width is 1, 2, 4, 8, 12, 16, 24 or 32.")
	arg := func(name string) reg.GPVirtual { return vec.Copy(vec.Arg(name)) }
	k := maskedKernel{gather, arg("packed"), arg("array"), arg("marks"), arg("groups"), vec.Copy(operand.I32(-1))}
	widths := []int{8, 24, 4, 12, 16, 32, 1, 2}
	label := func(width int) string { return fmt.Sprint("width_", width) }
	for _, width := range widths[1:] {
		build.CMPQ(vec.Arg("width"), operand.U8(width))
		build.JEQ(operand.LabelRef(label(width)))
	}
	for _, width := range widths {
		if width != widths[0] {
			build.Label(label(width))
		}
		k.loop(label(width), width)
		build.SUBQ(vec.Arg("packed"), k.packed)
		build.Store(k.packed, build.ReturnIndex(0))
		vec.Return()
	}
}

func (k maskedKernel) loop(label string, width int) {
	l := laneFor(width)
	each := width / l.bytes // lanes in an item
	var deposit reg.GPVirtual
	if each > 1 {
		var firsts uint64
		for item := range groupItems {
			firsts |= 1 << (item * each)
		}
		deposit = vec.Copy(operand.U64(firsts))
	}

	build.Label(label + "_group")
	lanes := build.GP64()
	build.MOVWQZX(vec.At(k.marks), lanes)
	if each > 1 {
		build.PDEPQ(deposit, lanes, lanes)
		build.IMUL3Q(operand.U8(1<<each-1), lanes, lanes)
	}
	for first := 0; first < groupItems*each; first += l.inVector() {
		if first > 0 {
			build.SHRQ(operand.U8(l.inVector()), lanes)
		}
		// About every other vector starts a line of the packed side.
		if first%(2*l.inVector()) == 0 {
			vec.Prefetch(vec.At(k.packed).Offset(prefetchBytes), k.gather)
		}
		k.vector(l, lanes, vec.At(k.array).Offset(first*l.bytes))
	}
	build.ADDQ(operand.U32(groupItems*width), k.array)
	build.ADDQ(operand.U8(groupItems/8), k.marks)
	build.DECQ(k.groups)
	build.JNZ(operand.LabelRef(label + "_group"))
}

// vector moves the marked lanes of one vector. Compress and expand merge into a fresh register,
// because on Zen they wait for its last value even when they zero it.
func (k maskedKernel) vector(l lane, lanes reg.GPVirtual, array operand.Mem) {
	count, marked, v, packed := build.GP64(), build.K(), vec.ZMM.New(), vec.At(k.packed)
	if l.inVector() == 8 {
		build.MOVBLZX(lanes.As8(), count.As32())
	} else {
		build.MOVWLZX(lanes.As16(), count.As32())
	}
	build.KMOVW(count.As32(), marked)
	build.POPCNTL(count.As32(), count.As32())
	build.PREFETCHT0(array.Offset(2 * prefetchBytes))
	bits, first := build.GP64(), build.K()
	build.BZHIL(count.As32(), k.ones.As32(), bits.As32())
	build.KMOVW(bits.As32(), first)
	if k.gather {
		l.load(array, marked, v)
		l.compress(v, marked, v)
		l.store(v, first, packed)
	} else {
		l.load(packed, first, v)
		l.expand(v, marked, v)
		l.store(v, marked, array)
	}
	build.LEAQ(packed.Idx(count, uint8(l.bytes)), k.packed)
}

// markEqual emits an AVX-512 kernel that makes marks from labels.
func markEqual() {
	vec.Func("markEqual", "func(marks *byte, labels *int, words, label int)", "marks those of one or more words of 64 labels that equal label.")
	marks, labels, left := vec.Copy(vec.Arg("marks")), vec.Copy(vec.Arg("labels")), vec.Copy(vec.Arg("words"))
	label := vec.ZMM.New()
	build.VPBROADCASTQ(vec.Arg("label"), label)
	build.Label("word")
	for i := range 8 {
		equal := build.K()
		build.VPCMPEQQ(vec.At(labels).Offset(i*int(vec.ZMM)), label, equal)
		build.KMOVB(equal, vec.At(marks).Offset(i))
	}
	build.ADDQ(operand.U32(8*vec.ZMM), labels)
	build.ADDQ(operand.U8(8), marks)
	build.DECQ(left)
	build.JNZ(operand.LabelRef("word"))
	vec.Return()
}
