package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// A cover is a way to move an item with moves of one size.
type cover int

const (
	exactly    cover = iota // one move
	underMask               // one move of AVX-512, if the item is narrower
	asTriple                // that move and one of half the size, as for a point's three coordinates
	overlapped              // two moves, if it is wider but not twice as wide
)

// A class is the widths that one loop serves.
type class struct {
	cover
	size int
}

// classes are tried in this order.
var classes = []class{
	{exactly, 8}, {exactly, 4}, {exactly, 16}, {exactly, 1}, {exactly, 2},
	{underMask, 16}, {underMask, 32}, {underMask, 64},
	{asTriple, 16}, {asTriple, 8},
	{overlapped, 2}, {overlapped, 4}, {overlapped, 8}, {overlapped, 16}, {overlapped, 32}, {overlapped, 64},
}

// scale returns the factor with which an address holds a position, or 0 if that must be multiplied by the width.
// A triple's position is tripled first.
func (c class) scale() int {
	switch {
	case c.cover == exactly && c.size <= 8:
		return c.size
	case c.cover == asTriple:
		return c.size / 2
	default:
		return 0
	}
}

func (c class) scaled() bool { return c.scale() > 0 }

// width returns the one width of a class that has only one.
func (c class) width() int {
	if c.cover == asTriple {
		return c.size / 2 * 3
	}
	return c.size
}

type listedKernel struct {
	gather                                            bool
	packed, array, positions, i, width, ahead, beyond reg.GPVirtual
}

// listed emits a kernel that moves items at listed positions, with two loops for each class.
func listed(gather bool) {
	vec.Func(verb(gather)+"Listed", "func(packed, array *byte, positions *uint32, n, width, ahead, beyond int, masks bool)",
		"moves a positive multiple of 4 items of under 128 bytes. It prefetches the item that is ahead positions on or,\n"+
			"// if that is 0, what lies some bytes beyond each item. masks allows AVX-512.")
	arg := func(name string) reg.GPVirtual { return vec.Copy(vec.Arg(name)) }
	k := listedKernel{gather, arg("packed"), arg("array"), arg("positions"), arg("n"), arg("width"), arg("ahead"), arg("beyond")}
	build.Comment("The count runs from -n up to 0.")
	build.LEAQ(vec.At(k.positions).Idx(k.i, 4), k.positions)
	build.LEAQ(vec.At(k.positions).Idx(k.ahead, 4), k.ahead)
	build.NEGQ(k.i)
	build.ADDQ(k.array, k.beyond)

	for i, c := range classes {
		name, other := fmt.Sprint("class_", i), operand.LabelRef(fmt.Sprint("after_", i))
		if i < len(classes)-1 {
			k.admit(c, other)
		}
		var mask reg.OpmaskVirtual
		if c.cover == underMask {
			mask = leading(k.width)
		}
		build.CMPQ(k.ahead, k.positions)
		build.JNE(operand.LabelRef(name + "_ahead"))
		k.loop(name, c, mask, false)
		k.loop(name+"_ahead", c, mask, true)
		if i < len(classes)-1 {
			build.Label(string(other))
		}
	}
}

// admit jumps unless the width is of a class, given that it is of no earlier one.
func (k listedKernel) admit(c class, other operand.LabelRef) {
	switch c.cover {
	case exactly, asTriple:
		build.CMPQ(k.width, operand.U8(c.width()))
		build.JNE(other)
	case underMask:
		build.CMPB(vec.Arg("masks"), operand.U8(0))
		build.JEQ(other)
		build.CMPQ(k.width, operand.U8(c.size))
		build.JGT(other)
	case overlapped:
		build.CMPQ(k.width, operand.U8(2*c.size))
		build.JGE(other)
	}
}

// pair loads two positions at once, and returns what a class adds to an array's address for them.
func (k listedKernel) pair(c class, list reg.GPVirtual, first int) (offsets [2]reg.GPVirtual) {
	offsets[0], offsets[1] = build.GP64(), vec.Copy(vec.At(list).Idx(k.i, 4).Offset(4*first))
	build.MOVL(offsets[1].As32(), offsets[0].As32())
	build.SHRQ(operand.U8(32), offsets[1])
	for _, offset := range offsets {
		if c.cover == asTriple {
			build.LEAQ(vec.At(offset).Idx(offset, 2), offset)
		} else if !c.scaled() {
			build.IMULQ(k.width, offset)
		}
	}
	return offsets
}

func (c class) item(array, offset reg.GPVirtual) operand.Mem {
	return vec.At(array).Idx(offset, uint8(max(1, c.scale())))
}

// whole returns an item's address in one register, so that the width can be added.
func (k listedKernel) whole(offset reg.GPVirtual) operand.Mem {
	build.ADDQ(k.array, offset)
	return vec.At(offset)
}

func (k listedKernel) loop(name string, c class, mask reg.OpmaskVirtual, ahead bool) {
	build.Label(name)
	for first := 0; first < 4; first += 2 {
		if first == 0 || !c.scaled() {
			vec.Prefetch(vec.At(k.packed).Offset(prefetchBytes), k.gather)
		}
		if ahead {
			k.prefetchPair(c, first)
		}
		offsets := k.pair(c, k.positions, first)
		for i, offset := range offsets {
			// Narrow items are so many to a line that some of them will do.
			if !ahead && (first+i == 0 || i == 0 && c.cover == asTriple || !c.scaled()) {
				vec.Prefetch(c.item(k.beyond, offset), !k.gather)
			}
		}
		k.movePair(c, mask, offsets, first)
	}
	if c.scaled() {
		build.ADDQ(operand.U8(4*c.width()), k.packed)
	}
	build.ADDQ(operand.U8(4), k.i)
	build.JNZ(operand.LabelRef(name))
	vec.Return()
}

func (k listedKernel) prefetchPair(c class, first int) {
	for _, offset := range k.pair(c, k.ahead, first) {
		switch later := c.item(k.array, offset); c.cover {
		case exactly:
			build.PREFETCHT0(later)
		case asTriple:
			build.PREFETCHT0(later)
			build.PREFETCHT0(later.Offset(c.width() - 1))
		default:
			later = k.whole(offset)
			build.PREFETCHT0(later)
			build.PREFETCHT0(later.Idx(k.width, 1).Offset(-1))
		}
	}
}

func (k listedKernel) movePair(c class, mask reg.OpmaskVirtual, offsets [2]reg.GPVirtual, first int) {
	if k.gather && c == (class{exactly, 8}) {
		both := build.XMM()
		build.VMOVSD(c.item(k.array, offsets[0]), both)
		build.VMOVHPD(c.item(k.array, offsets[1]), both, both)
		vec.Store(both, vec.At(k.packed).Offset(8*first), false)
		return
	}
	for i, offset := range offsets {
		to, from := c.item(k.array, offset), vec.At(k.packed)
		if c.scaled() {
			from = from.Offset((first + i) * c.width())
		} else if c.cover == overlapped {
			to = k.whole(offset)
		}
		if k.gather {
			to, from = from, to
		}
		switch c.cover {
		case exactly:
			vec.Move(c.size, to, from)
		case underMask:
			moveUnder(mask, vec.Width(c.size), to, from)
		case asTriple:
			vec.Move(c.size, to, from)
			vec.Move(c.size/2, to.Offset(c.size), from.Offset(c.size))
		case overlapped:
			vec.Move(c.size, to, from)
			vec.Move(c.size, to.Idx(k.width, 1).Offset(-c.size), from.Idx(k.width, 1).Offset(-c.size))
		}
		if !c.scaled() {
			build.ADDQ(k.width, k.packed)
		}
	}
}

// leading returns a mask of the first n lanes.
func leading(n reg.GPVirtual) reg.OpmaskVirtual {
	bits, mask := vec.Copy(operand.I32(-1)), build.K()
	build.BZHIQ(n, bits, bits)
	build.KMOVQ(bits, mask)
	return mask
}

// moveUnder copies the bytes of a vector that are in a mask.
func moveUnder(mask reg.OpmaskVirtual, w vec.Width, to, from operand.Mem) {
	v := w.New()
	build.VMOVDQU8_Z(from, mask, v)
	build.VMOVDQU8(v, mask, to)
}
