package blocksparse

import (
	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// The sum index is cut into lcm(Pr, Pc) ticks. A pack is the blocks of one side in one tick that one row of the grid
// needs (for A) or one column (for B). The ranks of that row or column are the side's ring, and take turns to hold its packs.

func (p *product) ringSize(side int) int  { return p.lines[1-side].parts() }
func (p *product) ringPlace(side int) int { return p.lines[1-side].here }

// rankAt returns the rank at a place in the ring of one of a side's parts.
func (p *product) rankAt(side, part, place int) int {
	if side == sideB {
		part, place = place, part
	}
	return part*p.c.cols.parts() + place
}

func lcm(a, b int) int {
	multiple := a
	for multiple%b != 0 {
		multiple += a
	}
	return multiple
}

// survey counts the operands' blocks on all ranks, and sets the ticks and the cutoffs from that.
func (p *product) survey() error {
	depths := p.operands[sideA].across().sizes
	n := len(depths)
	counts := mem.Make[int64](sides*n + len(p.c.rows.sizes))
	widths, rowBlocks := [sides][]int64{counts[:n], counts[n:]}, counts[sides*n:]
	for side, o := range p.operands {
		for s := range o.sites() {
			widths[side][s.across] += int64(p.lines[side].size(s.line) + blockOverhead)
			if side == sideA && p.eps > 0 {
				rowBlocks[s.line]++
			}
		}
	}
	if err := reduce(p.c, world.SparseMultiply, riffle.Sum, counts); err != nil {
		return err
	}

	p.cutoffs = make([]float64, len(p.c.rows.local))
	for slot, i := range p.c.rows.local {
		p.cutoffs[slot] = p.eps / float64(max(1, rowBlocks[i]))
	}
	work := make([]float64, n)
	for k, depth := range depths {
		work[k] = float64(widths[sideA][k]) * float64(widths[sideB][k]) * float64(depth+blockOverhead)
	}
	// The side with the longer ring has the more to gain from blocks that stay where they are.
	side := sideB
	if p.ringSize(sideA) > p.ringSize(sideB) {
		side = sideA
	}
	p.ticks = cutTicks(work, lcm(p.c.Procs()), p.ringSize(side), &p.operands[side].across().partition)
	return nil
}

// cutTicks spreads work evenly over ticks. While it can, it picks a tick that is held where the index already lives.
func cutTicks(work []float64, ticks, ring int, homes *partition) partition {
	limit := 0.0
	for _, w := range work {
		limit += float64(w * tickExcess / float64(ticks)) // the conversion forbids fusing, which ranks might do differently
	}
	d := newDealer(ticks)
	return newPartition(len(work), ticks, func(k int) int {
		tick := (int(homes.part[k]) + ring*int(homes.slot[k])) % ticks
		if homes.parts() == ring && d.loads[tick]+work[k] <= limit {
			return d.give(tick, work[k])
		}
		return d.deal(work[k])
	})
}
