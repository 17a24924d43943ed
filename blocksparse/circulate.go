package blocksparse

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
	"github.com/riffle-go/riffle/route"
)

// step is one rank's turn at a tick. Ranks start at different ticks, so each lends one pack of a side and borrows one.
type step struct {
	tick    int
	out, in [sides]loan
	plan    *engine.Plan
	request engine.Request
}

// loan is a pack that a peer, which may be this rank, reads or provides.
type loan struct {
	peer int
	run  engine.Run // in the lender's packs, or in the borrower's landing
}

// schedule returns this rank's steps. It is collective, since only its holder knows a pack's size.
func (p *product) schedule(packs [sides]held) ([]step, error) {
	type notice struct{ step, side, words int }
	var notices []notice
	var readers []int
	steps := make([]step, p.ticks.parts())
	for n := range steps {
		s := &steps[n]
		s.tick = (n + p.c.rows.here + p.c.cols.here) % len(steps)
		for side, lines := range p.lines {
			ring, skew := p.ringSize(side), n+lines.here
			reader := (p.ringPlace(side) + ring - skew%ring) % ring
			s.out[side] = loan{p.rankAt(side, lines.here, reader), packs[side][(skew+reader)%len(steps)/ring]}
			s.in[side].peer = p.rankAt(side, lines.here, s.tick%ring)
			notices, readers = append(notices, notice{n, side, s.out[side].run.Count}), append(readers, s.out[side].peer)
		}
	}
	notices, err := route.Send(p.c.Comm(), readers, notices, 1, p.options...)
	for _, n := range notices {
		steps[n.step].in[n.side].run.Count = n.words
	}
	return steps, err
}

// circulate multiplies the packs of each tick while those of the next are on their way, and returns this rank's flops.
func (p *product) circulate(packs [sides]held) (int64, error) {
	steps, err := p.schedule(packs)
	if err == nil {
		err = p.start(&steps[0], &p.landing[0])
	}
	var flops int64
	for n := 0; err == nil && n < len(steps); n++ {
		if n+1 < len(steps) {
			err = p.start(&steps[n+1], &p.landing[(n+1)%2])
		}
		s := &steps[n]
		work := tickWork{product: p, depth: p.ticks.counts[s.tick], last: p.scalar && n == len(steps)-1}
		for err == nil && !work.done {
			err = engine.Visit(s.request, func(views []engine.View) { work.stint(p.borrowed(s, sideA, views), p.borrowed(s, sideB, views)) })
		}
		if flops += work.flops; err == nil && p.spare < 0 {
			err = p.c.comm.Fail(world.SparseMultiply, fmt.Errorf("the product outgrows this rank's share of the machine's memory at %.2f GB; %s",
				float64(p.c.values.taken)*valueBytes/1e9, memoryAdvice))
		}
		// A peer may be up to a step behind, so the last two steps' loans are waited for together.
		if err == nil && n+2 < len(steps) {
			err = s.finish()
		}
	}
	for n := max(0, len(steps)-2); err == nil && n < len(steps); n++ {
		err = steps[n].finish()
	}
	return flops, err
}

func (p *product) start(s *step, landing *[]float64) (err error) {
	words := 0
	for side := range s.in {
		if in := &s.in[side]; in.peer != p.c.comm.Rank() {
			in.run.Start, words = words, words+in.run.Count
		}
	}
	*landing = mem.Resize(*landing, words)
	if s.plan, err = engine.NewPlan(p.c.comm, world.SparseMultiply, p.common, p.side(&s.out, len(p.packed)), p.side(&s.in, words)); err != nil {
		return err
	}
	s.request, err = engine.Start(s.plan, engine.Exchange{Verb: world.SparseMultiply, Stride: 1, Borrow: true}, [][]float64{*landing}, [][]float64{p.packed})
	return err
}

func (s *step) finish() error { return cmp.Or(s.request.Wait(), s.plan.Close(world.SparseMultiply)) }

// side leaves out loans to this rank itself. The two other peers differ, since the rings meet only here.
func (p *product) side(loans *[sides]loan, words int) engine.Side {
	side := engine.Side{Len: words}
	for i := range loans {
		if l := &loans[i]; l.peer != p.c.comm.Rank() && l.run.Count > 0 {
			side.Links = append(side.Links, engine.Link{Peer: l.peer, Selection: &l.run})
		}
	}
	slices.SortFunc(side.Links, func(a, b engine.Link) int { return cmp.Compare(a.Peer, b.Peer) })
	return side
}

// borrowed returns a step's pack of one side.
func (p *product) borrowed(s *step, side int, views []engine.View) pack {
	if s.in[side].peer == p.c.comm.Rank() {
		return openPack(p.words(s.out[side].run), p.scalar)
	}
	for _, view := range views {
		if view.Peer == s.in[side].peer {
			return openPack(mem.Slice[float64](view.Data), p.scalar)
		}
	}
	return pack{}
}
