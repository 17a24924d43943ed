package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// A loop takes the same bytes from each member of every group in a batch.
type loop struct {
	*walk
	bytes       int             // in one move
	first, rest []reg.GPVirtual // for each move
	plain       bool            // an item is one number
	exit        string
}

// heldOffsets is how many members' offsets can stay in registers.
const heldOffsets = 4

func (l *loop) move(from, to operand.Op) {
	switch l.bytes {
	case 4:
		build.VMOVSS(from, to)
	case 8:
		build.VMOVSD(from, to)
	default:
		build.VMOVUPS(from, to)
	}
}

func (l *loop) load(m operand.Mem) reg.VecVirtual {
	v := max(vec.XMM, vec.Width(l.bytes)).New()
	l.move(m, v)
	return v
}

// at returns a member's part for each move.
func (l *loop) at(bases []reg.GPVirtual, offset reg.GPVirtual) (parts []operand.Mem) {
	scale := 1
	if l.plain {
		scale = l.number
	}
	for _, base := range bases {
		parts = append(parts, vec.At(base).Idx(offset, uint8(scale)))
	}
	return parts
}

func (l *loop) loadAll(parts []operand.Mem) (values []reg.VecVirtual) {
	for _, m := range parts {
		values = append(values, l.load(m))
	}
	return values
}

func (l *loop) combineAll(parts []operand.Mem, sums []reg.VecVirtual) {
	for i, m := range parts {
		switch {
		case l.bytes >= int(vec.XMM):
			l.combine(m, sums[i])
		case l.bytes == l.number && l.single != nil:
			l.single(m, sums[i], sums[i])
		default:
			l.combine(l.load(m), sums[i])
		}
	}
}

func (l *loop) storeAll(sums []reg.VecVirtual, parts []operand.Mem) {
	for i, m := range parts {
		l.move(sums[i], m)
	}
}

// emit emits a variant's loop. All parts are read before any is written, since they may overlap.
func (l *loop) emit(v variant, label string) {
	build.Label(label)
	offsets := make([]reg.GPVirtual, v.size)
	member := func(i int) []operand.Mem {
		switch index := vec.At(l.index).Offset(4 * i); {
		case offsets[i] != nil && (v.size <= heldOffsets || l.plain):
		case !l.plain:
			offsets[i] = l.scaled(index)
		case i%2 == 0 && i+1 < v.size:
			offsets[i], offsets[i+1] = build.GP64(), vec.Copy(index)
			build.MOVL(offsets[i+1].As32(), offsets[i].As32())
			build.SHRQ(operand.U8(32), offsets[i+1])
		default:
			offsets[i] = load32(index)
		}
		if i == 0 && v.mode >= gather {
			return l.at(l.first, offsets[i])
		}
		return l.at(l.rest, offsets[i])
	}
	if l.plain {
		member(0)
	}

	read, written := v.members()
	sums := l.loadAll(member(read[0]))
	if v.sorted {
		l.sumSorted(sums, read[1:], member)
	} else {
		for _, i := range read[1:] {
			l.combineAll(member(i), sums)
		}
	}
	for _, i := range written {
		l.storeAll(sums, member(i))
	}
	build.ADDQ(operand.U8(4*v.size), l.index)
	l.repeat(label)
}

func (l *loop) repeat(label string) {
	build.PREFETCHT0(vec.At(l.next))
	build.ADDQ(l.step, l.next)
	build.CMPQ(l.index, l.end)
	build.JCS(operand.LabelRef(label))
	build.JMP(operand.LabelRef(l.exit))
}

func (v variant) members() (read, written []int) {
	var members []int
	for i := range v.size {
		members = append(members, i)
	}
	switch v.mode {
	case toFirst:
		return members, members[:1]
	case gather:
		return members[1:], members[:1]
	case scatter:
		return members[:1], members[1:]
	default:
		return members, members
	}
}

// anySize emits the loop for the batches that have no variant. An operation that combines has every mode but scatter,
// and the one that does not has only that and gather.
func (l *loop) anySize(name string) {
	label := func(suffix string) operand.LabelRef { return operand.LabelRef(name + "_" + suffix) }
	build.SHRQ(operand.U8(3), l.code)
	build.Label(string(label("group")))
	member, group := vec.Copy(l.index), vec.Copy(l.index)
	build.LEAQ(vec.At(l.index).Idx(l.code, 4), l.index)
	rest := func() []operand.Mem { return l.at(l.rest, l.scaled(vec.At(member))) }
	first := func() []operand.Mem { return l.at(l.first, l.scaled(vec.At(group))) }
	advance := func(jump func(operand.Op), to string) {
		build.ADDQ(operand.U8(4), member)
		build.CMPQ(member, l.index)
		jump(label(to))
	}
	unless := func(mode int, to string) {
		build.CMPQ(vec.Arg("mode"), operand.U8(mode))
		build.JNE(label(to))
	}

	var sums []reg.VecVirtual
	if l.combine == nil {
		build.ADDQ(operand.U8(4), member)
		unless(gather, "scatter")
		l.storeAll(l.loadAll(rest()), first())
		build.JMP(label("end"))
		build.Label(string(label("scatter")))
		sums = l.loadAll(first())
	} else {
		unless(gather, "start")
		build.ADDQ(operand.U8(4), member)
		build.Label(string(label("start")))
		sums = l.loadAll(rest())
		advance(build.JEQ, "summed")
		build.Label(string(label("read")))
		l.combineAll(rest(), sums)
		advance(build.JNE, "read")
		build.Label(string(label("summed")))
		l.storeAll(sums, first())
		unless(all, "end")
		build.LEAQ(vec.At(group).Offset(4), member)
	}
	build.Label(string(label("write")))
	l.storeAll(sums, rest())
	advance(build.JNE, "write")
	build.Label(string(label("end")))
	l.repeat(string(label("group")))
}

// sumSorted adds more members to sums, in ascending order of all the values.
func (l *loop) sumSorted(sums []reg.VecVirtual, more []int, member func(int) []operand.Mem) {
	for part := range sums {
		terms := []reg.VecVirtual{sums[part]}
		for _, i := range more {
			terms = append(terms, l.load(member(i)[part]))
		}
		l.sort(terms)
		for _, term := range terms[1:] {
			l.combine(term, terms[0])
		}
		sums[part] = terms[0]
	}
}

// sort emits Batcher's odd-even merge network. On a tie or a NaN, min and max each return the operand that
// is written first here, so a comparison swaps its two values and loses neither.
func (l *loop) sort(x []reg.VecVirtual) {
	for merged := 1; merged < len(x); merged *= 2 {
		for gap := merged; gap > 0; gap /= 2 {
			for i := gap % merged; i+gap < len(x); i++ {
				if j := i + gap; (i-gap%merged)/gap%2 == 0 && i/(2*merged) == j/(2*merged) {
					low := widthOf(x[i]).New()
					l.min(x[j], x[i], low)
					l.max(x[i], x[j], x[j])
					x[i] = low
				}
			}
		}
	}
}
