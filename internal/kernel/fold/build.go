package fold

import (
	"cmp"
	"slices"
)

// Groups are disjoint lists of indices, arranged for [Groups.Run]. They belong to one goroutine.
type Groups struct {
	batches     []batch
	indices     []uint32     // the members of each run's first group, batch after batch
	first, rest int          // items that the first members and the others reach up to
	values      []complex128 // room to sort the largest group
}

// A shape is that of a run: size members, each the start of run consecutive items.
type shape struct{ size, run uint32 }

// A batch is runs of one shape. The generator knows its layout.
type batch struct {
	from, to int // in the indices
	shape
	// Prefetching starts at item ahead, and moves on by step/stepUnit items with each run.
	ahead, step uint32
}

const stepUnit = 256

// A bin collects a tile's runs of one shape.
type bin struct {
	shape
	indices []uint32
}

// Builder makes [Groups]. Its zero value is ready for use.
type Builder struct {
	groups  Groups
	first   uint32 // with rest, the start of the run that may still grow
	rest    []uint32
	run     uint32
	bins    []bin
	tileEnd int
}

// Add appends a group: its first member, and one or more others. It does not keep the slice.
func (b *Builder) Add(first uint32, rest []uint32) {
	if b.continues(first, rest) {
		b.run++
		return
	}
	b.closeRun()
	if last := int(rest[len(rest)-1]); last >= b.tileEnd {
		b.closeTile()
		b.tileEnd = last - last%tileItems + tileItems
	}
	b.first, b.run = first, 1
	if len(rest) > cap(b.rest) {
		b.rest = make([]uint32, 2*len(rest))
	}
	b.rest = b.rest[:len(rest)]
	for i, index := range rest { //nolint:staticcheck // copy is slower for so few
		b.rest[i] = index
	}
}

func (b *Builder) continues(first uint32, rest []uint32) bool {
	if first != b.first+b.run || len(rest) != len(b.rest) || b.run == maxRun {
		return false
	}
	for i, index := range b.rest {
		if rest[i] != index+b.run {
			return false
		}
	}
	return true
}

func (b *Builder) closeRun() {
	if b.run == 0 {
		return
	}
	s, runs := shape{uint32(1 + len(b.rest)), b.run}, uint32(1)
	if b.run < leastRun {
		s.run, runs = 1, b.run
	}
	bin, highest := b.bin(s), uint32(0)
	indices := bin.indices
	for i := range runs {
		indices = append(indices, b.first+i)
		for _, index := range b.rest {
			indices, highest = append(indices, index+i), max(highest, index)
		}
	}
	bin.indices = indices
	g := &b.groups
	g.first, g.rest = max(g.first, int(b.first)+int(b.run)), max(g.rest, int(highest)+int(b.run))
}

func (b *Builder) bin(s shape) *bin {
	for i := range b.bins {
		if b.bins[i].shape == s {
			return &b.bins[i]
		}
	}
	// A bin beyond the length is one of an earlier tile, whose memory serves again.
	b.bins = slices.Grow(b.bins, 1)[:len(b.bins)+1]
	bin := &b.bins[len(b.bins)-1]
	bin.shape, bin.indices = s, bin.indices[:0]
	return bin
}

func (b *Builder) closeTile() {
	slices.SortFunc(b.bins, func(x, y bin) int { return cmp.Or(cmp.Compare(x.size, y.size), cmp.Compare(x.run, y.run)) })
	runs, step := 0, 0
	for _, bin := range b.bins {
		runs += len(bin.indices) / int(bin.size)
	}
	if runs >= leastPrefetching {
		step = tileItems * stepUnit / runs
	}
	g, done := &b.groups, 0
	for _, bin := range b.bins {
		count := len(bin.indices) / int(bin.size)
		g.batches = append(g.batches, batch{len(g.indices), len(g.indices) + len(bin.indices), bin.shape, uint32(b.tileEnd + done*step/stepUnit), uint32(step)})
		g.indices = append(g.indices, bin.indices...)
		if int(bin.size) > len(g.values) {
			g.values = make([]complex128, bin.size)
		}
		done += count
	}
	b.bins = b.bins[:0]
}

// Take returns the groups that were added since it was last called.
func (b *Builder) Take() Groups {
	b.closeRun()
	b.closeTile()
	g := b.groups
	b.groups, b.rest, b.run, b.tileEnd = Groups{batches: g.batches[:0], indices: g.indices[:0]}, b.rest[:0], 0, 0
	g.batches, g.indices = slices.Clone(g.batches), slices.Clone(g.indices)
	return g
}
