package grid

import (
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/inplace"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/region"
	"github.com/riffle-go/riffle/internal/world"
)

// A passage is one direction of an in-place transpose. In each round every pair of ranks trades an equal share of what
// the two have in common. So each rank's slice empties as fast as it fills, whatever the sizes of the blocks.
type passage interface {
	// memory returns the bytes of the stage and the spare, and about those of the tables.
	memory() (stage, spare, tables int)
	run(plan *engine.Plan, verb world.Verb, m inplace.Memory) error
}

// An exchanger runs a plan on bytes that hold elements of some type.
type exchanger func(plan *engine.Plan, x engine.Exchange, dst, src []byte) error

func exchangeAs[T any](plan *engine.Plan, x engine.Exchange, dst, src []byte) error {
	return engine.Do(plan, x, [][]T{mem.Slice[T](dst)}, [][]T{mem.Slice[T](src)})
}

// A directPassage takes each share from the sender's stage to its final place. Shares follow the new layout's order,
// so that together they fill long spans. It keeps the boxes of every round.
type directPassage struct {
	local    *inplace.Plan
	rounds   []trade
	tables   int
	exchange exchanger
}

type trade struct{ stage, array engine.Side }

func newDirectPassage(to, from *Layout, width, rounds int, allowed budget, exchange exchanger) *directPassage {
	p, shapes := &directPassage{rounds: make([]trade, rounds), exchange: exchange}, engine.Shapes{}
	problem := inplace.Problem{
		Level: from.comm.Level(), Width: width, Len: max(to.Len(), from.Len()), Old: from.local,
		Rounds: make([]inplace.Round, rounds), MaxRuns: allowed.runs(),
	}
	if rounds == 1 {
		// The stage takes the slice as it is.
		if problem.Old = from.padded.laidOut(from.order); from.Len() > 0 {
			problem.Rounds[0].Leaving = []region.Box{problem.Old.Box}
		}
		p.rounds[0], p.local = trade{from.side(to, width), to.side(from, width)}, inplace.New(&problem)
		p.tables = (len(p.rounds[0].stage.Links) + len(p.rounds[0].array.Links)) * shapeBytes(len(to.shape))
		return p
	}
	link := func(side *engine.Side, peer int, matches []engine.Match) {
		side.Links = append(side.Links, engine.Link{Peer: peer, Selection: engine.NewBoxes(problem.Level, width, matches, shapes)})
		p.tables += linkBytes * max(1, 2*len(matches)-1)
	}
	for _, peer := range to.parts.meeting(from.box) {
		theirs := to.regionOf(peer)
		for i := range p.rounds {
			stage, round := &p.rounds[i].stage, &problem.Rounds[i]
			var matches []engine.Match
			for _, staged := range share(from.box, Box(theirs.Box), from.order, to.order, i, rounds) {
				staged.First, stage.Len = stage.Len, stage.Len+staged.Len()
				matches = append(matches, engine.Match{Own: staged, Peer: theirs.Part(staged.Box)})
				round.Leaving = append(round.Leaving, staged.Box)
			}
			link(stage, peer, matches)
		}
	}
	for _, peer := range from.parts.meeting(to.box) {
		for i := range p.rounds {
			array, round, sent := &p.rounds[i].array, &problem.Rounds[i], 0
			var matches []engine.Match
			for _, staged := range share(from.parts.box(peer), to.box, from.order, to.order, i, rounds) {
				own := to.local.Part(staged.Box)
				staged.First, sent = sent, sent+staged.Len()
				matches = append(matches, engine.Match{Own: own, Peer: staged})
				round.Written = append(round.Written, inplace.Span{Lo: own.First, Hi: own.End()})
			}
			array.Len = to.Len()
			link(array, peer, matches)
		}
	}
	p.local, p.tables = inplace.New(&problem), p.tables+len(shapes)*shapeBytes(len(to.shape))
	return p
}

// share returns what goes from an old box to a new one in a round, as boxes that are each packed in the old order.
func share(sender, receiver Box, oldOrder, newOrder []int, round, rounds int) (staged []region.Region) {
	common := sender.intersect(receiver).laidOut(newOrder)
	layer := common.Layer(common.Len() / (2 * rounds))
	lo, hi := inplace.Share(common.Len()/layer, round, rounds)
	for _, box := range common.Range(lo*layer, hi*layer) {
		staged = append(staged, region.New(box, oldOrder))
	}
	return staged
}

func (p *directPassage) memory() (stage, spare, tables int) {
	return p.local.Stage, p.local.Spare, p.tables + p.local.Tables()
}

func (p *directPassage) run(plan *engine.Plan, verb world.Verb, m inplace.Memory) error {
	x := engine.Exchange{Verb: verb, Stride: 1, Pushing: true, Draining: len(p.rounds) > 1}
	for i, r := range p.rounds {
		p.local.Pack(i, m)
		plan.Reselect(r.stage, r.array)
		plan.FollowSchedule()
		if err := p.exchange(plan, x, m.Buffer, m.Stage); err != nil {
			return err
		}
	}
	return nil
}
