package blocksparse

import (
	"slices"

	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/kernel/gemm"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// held says where in the workspace this rank's packs of one side lie, by tick over ring size.
type held []engine.Run

// packer sorts one side's blocks into this rank's packs. A first pass counts what each bucket gets,
// and a second puts each block straight in its place. A bucket is a line of a pack or, for scalars of B, a row.
type packer struct {
	*product
	side    int
	turns   []turn // by tick
	width   int    // buckets in a pack
	buckets []extent
	arrived []Block
	packs   held
	counts  []int // of each pack's blocks
}

// turn is where a tick is held: the place in the ring, and which of the packs there.
type turn struct{ place, pack int }

// extent is an amount of a pack, or a position in it.
type extent struct{ blocks, values int }

// pack builds the packs that this rank holds. It is collective.
func (p *product) pack() (packs [sides]held, err error) {
	var packers [sides]*packer
	words := 0
	for side := range packers {
		packers[side] = p.newPacker(side)
		if err := packers[side].regroup(); err != nil {
			return packs, err
		}
		words = packers[side].layOut(words)
	}
	if p.spare, err = reserveMemory(p.c.comm, world.SparseMultiply, "the matrices and their packed copies", p.footprint(words), multiplyShare); err != nil {
		return packs, err
	}
	if err := p.makeRoom(p.c.comm, words); err != nil {
		return packs, p.c.comm.Fail(world.SparseMultiply, err)
	}
	for side, k := range packers {
		k.fill()
		packs[side] = k.packs
	}
	return packs, nil
}

// footprint returns how many values this rank holds, with packs of some words.
func (p *product) footprint(words int) float64 {
	matrices := []*Matrix{p.c, p.operands[sideA].matrix, p.operands[sideB].matrix}
	for i, m := range matrices {
		if slices.Index(matrices, m) == i {
			words += m.values.taken
		}
	}
	return float64(words)
}

func (p *product) newPacker(side int) *packer {
	k, ring := &packer{product: p, side: side, width: len(p.lines[side].local)}, p.ringSize(side)
	for tick := range p.ticks.parts() {
		k.turns = append(k.turns, turn{tick % ring, tick / ring})
	}
	if k.byRow() {
		k.width = slices.Max(p.ticks.counts)
	}
	k.packs = make(held, len(k.turns)/ring)
	k.buckets = mem.Resize(p.extents[side], len(k.packs)*k.width)
	p.extents[side] = k.buckets
	clear(k.buckets)
	return k
}

func (k *packer) byRow() bool { return k.scalar && k.side == sideB }

// locate returns which of this rank's packs a block goes in, and its bucket there. The pack is -1 if another rank holds it.
func (k *packer) locate(line, across int) (pack, bucket int) {
	lines, t := k.lines[k.side], k.turns[k.ticks.part[across]]
	switch {
	case !lines.isLocal(line) || t.place != k.ringPlace(k.side):
		return -1, 0
	case k.byRow():
		return t.pack, t.pack*k.width + int(k.ticks.slot[across])
	}
	return t.pack, t.pack*k.width + int(lines.slot[line])
}

// regroup brings blocks to the ranks that hold their packs, and counts this rank's. It is collective.
func (k *packer) regroup() (err error) {
	o := k.operands[k.side]
	lines, depths := k.lines[k.side], o.across()
	count := func(line, across int) bool {
		pack, bucket := k.locate(line, across)
		if pack >= 0 {
			k.buckets[bucket].blocks++
			k.buckets[bucket].values += lines.size(line) * depths.size(across)
		}
		return pack >= 0
	}
	leaving := func(yield func(Block) bool) {
		for s := range o.sites() {
			if !count(s.line, s.across) && !yield(o.block(s)) {
				return
			}
		}
	}
	// The memory for packs and their landing is idle until the packs are filled.
	spare := parcels{k.packed, k.landing[k.side]}
	k.arrived, err = spare.send(k.c.comm, leaving, func(line, across int) int {
		return k.rankAt(k.side, int(lines.part[line]), k.turns[k.ticks.part[across]].place)
	}, k.options)
	k.landing[k.side] = spare.in
	for _, b := range k.arrived {
		count(b.Row, b.Col)
	}
	return err
}

// layOut places the packs after some words, and returns where they end. Each bucket then says where it starts in its pack.
func (k *packer) layOut(words int) int {
	for n := range k.packs {
		var end extent
		for i, b := range k.buckets[n*k.width:][:k.width] {
			k.buckets[n*k.width+i], end = end, extent{end.blocks + b.blocks, end.values + b.values}
		}
		k.packs[n] = engine.Run{Start: words, Count: packWords(end, k.scalar)}
		k.counts = append(k.counts, end.blocks)
		words += k.packs[n].Count
	}
	return words
}

func (k *packer) fill() {
	packs := make([]pack, len(k.packs))
	for n, run := range k.packs {
		if run.Count > 0 {
			k.words(run)[0] = float64(k.counts[n])
		}
		packs[n] = openPack(k.words(run), k.scalar)
	}
	o := k.operands[k.side]
	for s := range o.sites() {
		if pack, bucket := k.locate(s.line, s.across); pack >= 0 {
			k.put(&packs[pack], &k.buckets[bucket], o.block(s))
		}
	}
	for _, b := range k.arrived {
		pack, bucket := k.locate(b.Row, b.Col)
		k.put(&packs[pack], &k.buckets[bucket], b)
	}
}

// put scales A by alpha, which spares the kernels that.
func (k *packer) put(to *pack, at *extent, b Block) {
	lines, row, offset := k.lines[k.side], k.ticks.slot[b.Col], at.values
	switch {
	case k.byRow():
		to.scalars[at.blocks] = scalar{int32(b.Row), row, b.Values[0]}
	case k.scalar:
		to.scalars[at.blocks] = scalar{lines.slot[b.Row], row, k.alpha * b.Values[0]}
	default:
		values, depth := to.values[offset:][:len(b.Values)], k.operands[k.side].across().size(b.Col)
		if k.operands[k.side].turned {
			gemm.PackRows(values, b.Values, depth, lines.size(b.Row))
		} else {
			gemm.PackColumns(values, b.Values, depth, lines.size(b.Row))
		}
		if k.side == sideA && k.alpha != 1 {
			scale(values, k.alpha)
		}
		to.blocks[at.blocks] = packed{line: lines.slot[b.Row], k: row, depth: depth, offset: offset}
		if k.eps > 0 {
			to.blocks[at.blocks].norm = norm(values)
		}
	}
	*at = extent{at.blocks + 1, offset + len(b.Values)}
}
