package gs

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/kernel/fold"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// Plan knows which entries share an id. One plan serves every operation and type, and keeps no reference to the ids.
type Plan struct {
	*plan
	stride int
}

// A plan treats the ids that other ranks have too as the boundary, and the rest as the interior. The boundary is gathered
// into slots, which are the start of a scratch array. The neighbours' slots arrive after them.
type plan struct {
	comm     *world.Comm
	exchange *engine.Plan
	settings
	entries  int
	distinct int64
	others   bitSet // the entries that are no owners

	stages                   []stage
	across                   fold.Groups // each a result and its values in the scratch array, in order of rank
	slots, arrivals, results int

	idle mem.Pool[operation]
}

type settings struct{ reproducible bool }

// Reproducible makes the result of [Apply] depend only on the values that share an id: not on the number of ranks, the partition or the
// order of the entries. Values are then combined in sorted order, and neighbours exchange every copy, not one value an id.
// All ranks pass this option or none does.
func Reproducible() riffle.Option {
	return engine.Setting[settings](func(s *settings) { s.reproducible = true })
}

// New plans the gather-scatter of arrays whose entry i has the id ids[i]. Ids may be sparse, in any order and repeated.
// A negative one takes no part. A rank may have up to 4294967295 entries. It is collective.
func New(c *riffle.Comm, ids []int64, options ...riffle.Option) (*Plan, error) {
	p := &plan{comm: (*world.Comm)(c), entries: len(ids)}
	defer engine.SetUp(p.comm, world.GSNew, options).End()
	common, err := engine.Settle(options, &p.settings)
	if uint64(len(ids)) > mostEntries {
		err = fmt.Errorf("there are %d ids, want at most %d on one rank", len(ids), uint32(mostEntries))
	}
	err = cmp.Or(err, common.RefuseLossy("the values of a gather-scatter"), world.CheckList(p.comm, "ids", ids))
	args := common.String()
	if p.reproducible {
		args += ", Reproducible"
	}
	if err := p.comm.Agree(world.GSNew, args, err); err != nil {
		return nil, err
	}

	if err := common.Available(p.comm, world.GSNew); err != nil {
		return nil, err
	}

	spare := world.Kept[sparePlanners](p.comm)
	w, _ := spare.Get().(*planner)
	if w == nil {
		w = new(planner)
	}
	defer spare.Put(w)
	if err := w.build(p, common, ids); err != nil {
		return nil, err
	}
	return &Plan{p, 1}, nil
}

// Interleaved returns the plan for fields whose items are stride consecutive numbers, each combined on its own.
// It is local and costs nothing. The two share everything else, so closing one closes both.
func (g *Plan) Interleaved(stride int) *Plan { return &Plan{g.plan, stride} }

// Len returns the number of entries on this rank.
func (g *Plan) Len() int { return g.entries }

// Distinct returns the number of different ids on all ranks together, leaving out negative ones.
func (g *Plan) Distinct() int64 { return g.distinct }

// Owners returns, for each entry, whether it is its id's owner. Over all ranks, Distinct entries are.
func (g *Plan) Owners() []bool {
	owners := make([]bool, g.entries)
	for i := range owners {
		owners[i] = !g.others.has(i)
	}
	return owners
}

// Multiplicities returns, for each entry, how many copies its id has on all ranks together.
// An entry with a negative id counts as its own only copy. It is collective.
func (g *Plan) Multiplicities() ([]int, error) {
	counts := slices.Repeat([]int{1}, g.entries)
	if err := Apply(g.Interleaved(1), riffle.Sum, counts); err != nil {
		return nil, err
	}
	return counts, nil
}

// Stats returns what the plan has done on this rank.
func (g *Plan) Stats() riffle.Stats { return g.exchange.Stats() }

// Close frees the plan's memory. It is local, and nothing may be in flight.
func (g *Plan) Close() error {
	if err := g.exchange.Close(world.GSClose); err != nil {
		return err
	}
	*g.plan = plan{comm: g.comm, exchange: g.exchange}
	return nil
}
