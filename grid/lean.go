package grid

import (
	"slices"

	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/inplace"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/region"
	"github.com/riffle-go/riffle/internal/world"
)

// A leanPassage trades shares as plain runs, from stage to stage. It suits any boxes, and keeps one for each peer.
type leanPassage struct {
	local    *inplace.Lean
	rounds   int
	out, in  *partners
	reverse  bool
	exchange exchanger
}

// partners are the ranks whose boxes in another layout meet this rank's.
type partners struct {
	ranks  []int
	common []region.Box
	shares []engine.Run // of the round under way
}

// widestPoint is the most bytes in an element that a lean passage keeps whole. Wider ones get an axis of bytes.
const widestPoint = 64

func newLeanPassages[T any](to, from *Layout, rounds int) (forward, reverse *leanPassage) {
	width, parts, exchange := mem.Sizeof[T](), 1, exchangeAs[T]
	if width > widestPoint {
		width, parts, exchange = 1, width, exchangeAs[byte]
	}
	split := func(b Box) region.Box {
		if parts > 1 {
			b = Box{slices.Concat(b.Start, []int{0}), slices.Concat(b.Size, []int{parts})}
		}
		return region.Box(b)
	}
	side := func(l, other *Layout) (region.Region, *partners) {
		p, order := &partners{ranks: other.parts.meeting(l.box)}, l.order
		p.common, p.shares = make([]region.Box, len(p.ranks)), make([]engine.Run, len(p.ranks))
		for i, rank := range p.ranks {
			p.common[i] = split(l.box.intersect(other.parts.box(rank)))
		}
		if parts > 1 {
			order = slices.Concat(order, []int{len(order)})
		}
		return region.New(split(l.padded), order).Part(split(l.box)), p
	}
	m := inplace.Move{Level: from.comm.Level(), Width: width, Len: max(to.Len(), from.Len()) * parts, Rounds: rounds}
	way := func(old, next region.Region, out, in *partners, reverse bool) *leanPassage {
		m.Old, m.New, m.Leaving, m.Arriving = old, next, out.common, in.common
		return &leanPassage{inplace.NewLean(m), rounds, out, in, reverse, exchange}
	}
	old, out := side(from, to)
	next, in := side(to, from)
	return way(old, next, out, in, false), way(next, old, in, out, true)
}

// sides returns the two stages, with selections that run changes for each round.
func (p *leanPassage) sides() [2]engine.Side {
	sides := [2]engine.Side{{Len: p.local.Out}, {Len: p.local.In}}
	for i, end := range []*partners{p.out, p.in} {
		// The plan sizes its messages by these shares, and the last round has the largest.
		end.choose(p.rounds-1, p.rounds)
		for j, rank := range end.ranks {
			sides[i].Links = append(sides[i].Links, engine.Link{Peer: rank, Selection: &end.shares[j]})
		}
	}
	return sides
}

func (p *partners) choose(round, rounds int) {
	at := 0
	for i, box := range p.common {
		lo, hi := inplace.Share(box.Len(), round, rounds)
		p.shares[i], at = engine.Run{Start: at, Count: hi - lo}, at+hi-lo
	}
}

func (p *leanPassage) memory() (stage, spare, tables int) {
	tables = p.local.Tables()
	for _, box := range p.out.common {
		tables += linkBytes + 16*len(box.Size)
	}
	return p.local.Stage, p.local.Spare, tables
}

func (p *leanPassage) run(plan *engine.Plan, verb world.Verb, m inplace.Memory) error {
	plan.FollowSchedule()
	out, in := p.local.Stages(m)
	for round := range p.rounds {
		p.local.Pack(round, m)
		p.out.choose(round, p.rounds)
		p.in.choose(round, p.rounds)
		if err := p.exchange(plan, engine.Exchange{Verb: verb, Stride: 1, Reverse: p.reverse}, in, out); err != nil {
			return err
		}
		p.local.Unpack(round, m)
	}
	return nil
}
