package gs

import (
	"fmt"
	"sync"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/world"
)

// A planner holds the steps of planning, and their working memory.
type planner struct {
	local  census
	home   home
	shared boundary
	stages arranger
}

// sparePlanners holds a rank's until the garbage collector wants them. Fresh memory costs as much as planning does.
type sparePlanners struct{ sync.Pool }

// build fills in p from checked arguments. It is collective.
func (w *planner) build(p *plan, common engine.Settings, ids []int64) error {
	c := p.comm
	w.local.take(ids)
	overlaps, distinct, err := w.home.findOverlaps((*riffle.Comm)(c), common.ForSetUp(c.Size()), w.local.words.rows)
	if err != nil {
		return err
	}
	w.local.numberBusy(overlaps)
	w.shared.list(c.Rank(), &w.local, overlaps)
	if p.reproducible {
		if err := w.shared.giveEachCopyASlot(c, common, &w.local); err != nil {
			return err
		}
	}
	src, dst := w.shared.sides(c.Level())
	if total := src.Len + dst.Len; uint64(total) > mostEntries {
		return c.Fail(world.GSNew, fmt.Errorf("this rank exchanges %d values, want at most %d", total, uint32(mostEntries)))
	}
	if p.exchange, err = engine.NewPlan(c, world.GSNew, common, src, dst); err != nil {
		return err
	}
	if err := p.exchange.Tune(world.GSNew); err != nil {
		return err
	}
	p.slots, p.arrivals, p.results = src.Len, dst.Len, w.shared.len()
	p.across = w.shared.across(c.Rank())
	p.stages = w.stages.arrange(&w.local, &w.shared, len(ids), p.reproducible)
	p.distinct, p.others = distinct, w.local.others
	return nil
}
