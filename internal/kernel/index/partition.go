package index

import (
	"math"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
)

// fewGroups is the most groups whose marks for 8 positions fit in one word.
const fewGroups = 8

// Partition sets lists[g] to the positions, ascending, whose label is g. Every label must have a list.
func Partition(level isa.Level, lists []List, labels []int) {
	if len(lists) <= fewGroups {
		partitionByMarks(level, lists, labels)
	} else {
		partitionByCounts(level, lists, labels)
	}
	for g := range lists {
		lists[g].simplify()
	}
}

func partitionByMarks(level isa.Level, lists []List, labels []int) {
	var rows [fewGroups][]byte
	for g := range lists {
		lists[g].marks.reset(0, len(labels))
		rows[g] = lists[g].marks.bits
	}
	// Byte g of a word gathers group g's marks.
	bit := func(label int) uint64 { return 1 << (8 * label & 63) }
	whole := len(labels) / 8
	for i := markWords(level, rows[:len(lists)], labels) * 8; i < whole; i++ {
		x := (*[8]int)(labels[8*i:])
		word := bit(x[0]) | bit(x[1])<<1 | bit(x[2])<<2 | bit(x[3])<<3 | bit(x[4])<<4 | bit(x[5])<<5 | bit(x[6])<<6 | bit(x[7])<<7
		for _, row := range rows[:len(lists)] {
			row[i] = byte(word)
			word >>= 8
		}
	}
	for i := 8 * whole; i < len(labels); i++ {
		lists[labels[i]].marks.set(i)
	}
	for g := range lists {
		l := &lists[g]
		if l.SetRun(level, 0, l.marks.count()); l.n > 0 {
			l.form, l.start, l.end = unlisted, l.marks.find(0), l.marks.find(l.n-1)+1
		}
	}
}

// markWords sets as many words of each group's marks as the kernel can, and returns how many.
func markWords(level isa.Level, rows [][]byte, labels []int) int {
	if !assembled(level, isa.AVX512) {
		return 0
	}
	const tile = stageBytes / (64 * 8)
	words := len(labels) / 64
	for first := 0; first < words; first += tile {
		for g, row := range rows {
			markEqual(&row[8*first], &labels[64*first], min(tile, words-first), g)
		}
	}
	return words
}

func partitionByCounts(level isa.Level, lists []List, labels []int) {
	for g := range lists {
		lists[g].SetRun(level, 0, 0)
	}
	for _, g := range labels {
		lists[g].n++
	}
	if uint64(len(labels)) <= math.MaxUint32 {
		distribute(lists, labels, narrow, func(l *List) *[]uint32 { return &l.narrow })
	} else {
		distribute(lists, labels, wide, func(l *List) *[]int { return &l.wide })
	}
}

// distribute is the second pass of a counting sort.
func distribute[P uint32 | int](lists []List, labels []int, form form, field func(*List) *[]P) {
	filled := make([][]P, len(lists))
	for g := range lists {
		if l := &lists[g]; l.n > 0 {
			filled[g] = mem.Resize(*field(l), l.n+prefetchAhead)[:0]
		}
	}
	for i, g := range labels {
		filled[g] = append(filled[g], P(i))
	}
	for g, positions := range filled {
		if l := &lists[g]; l.n > 0 {
			l.form, l.start, l.end, *field(l) = form, int(positions[0]), int(positions[l.n-1])+1, positions
		}
	}
}
