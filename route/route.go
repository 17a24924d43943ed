package route

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/world"
)

// Plan moves each rank's items to slots on other ranks. It keeps no reference to the lists that it was made from.
type Plan struct {
	comm   *world.Comm
	plan   *engine.Plan
	shared bool // some slot takes more than one item
	ragged *raggedPlan
	*tables
}

func unplanned(c *riffle.Comm) *Plan {
	r := &Plan{comm: (*world.Comm)(c)}
	if r.tables, _ = world.Kept[spareTables](r.comm).Get().(*tables); r.tables == nil {
		r.tables = new(tables)
	}
	return r
}

type settings struct {
	ids    []int
	hasIDs bool
}

// DestIDs makes item i land in slot ids[i] of its destination rank. Ids may repeat, and need not be dense.
// All ranks pass this option or none does, those without items too.
func DestIDs(ids []int) riffle.Option {
	return engine.Setting[settings](func(s *settings) { s.ids, s.hasIDs = ids, true })
}

var errNoDestIDs = errors.New("the option DestIDs does not apply to this call")

// New plans a route on which item i goes to rank destRanks[i]. It is collective.
func New(c *riffle.Comm, destRanks []int, options ...riffle.Option) (*Plan, error) {
	return newPlan(c, world.RouteNew, destRanks, options)
}

func newPlan(c *riffle.Comm, verb world.Verb, destRanks []int, options []riffle.Option) (*Plan, error) {
	r := unplanned(c)
	if err := r.replan(verb, destRanks, options, nil); err != nil {
		return nil, err
	}
	return r, nil
}

// Replan makes r the route that [New] would return for the same arguments, in r's memory: particles need that at every step.
// It is collective, and nothing may be in flight. If an argument is refused, r stays as it was.
// If memory for the method or for tuning runs out, r is closed.
func (r *Plan) Replan(destRanks []int, options ...riffle.Option) error {
	return r.replan(world.RouteReplan, destRanks, options, r.plan.Idle())
}

func (r *Plan) replan(verb world.Verb, destRanks []int, options []riffle.Option, err error) error {
	defer engine.SetUp(r.comm, verb, options).End()
	var own settings
	common, optionErr := engine.Settle(options, &own)
	err = cmp.Or(err, optionErr, world.CheckList(r.comm, "destRanks", destRanks), checkRange("destRanks", destRanks, r.comm.Size()))
	args := "no DestIDs, "
	if own.hasIDs {
		args, err = "DestIDs, ", cmp.Or(err, world.CheckList(r.comm, "DestIDs", own.ids), checkIDs(own.ids, len(destRanks)))
	}
	if err := r.comm.Agree(verb, args+common.String(), err); err != nil {
		return err
	}
	if err := common.Available(r.comm, verb); err != nil {
		return err
	}
	if err := r.build(verb, common, destRanks, own, 0); err != nil || verb == world.RouteSend {
		return err
	}
	return r.plan.Tune(verb)
}

// build plans from checked arguments. This rank gets at least leastSlots.
func (r *Plan) build(verb world.Verb, common engine.Settings, destRanks []int, own settings, leastSlots int) (err error) {
	departures := r.items.partition(r.comm, destRanks, own.ids, !common.Capped)
	if r.arrivals, err = engine.Discover(r.comm, verb, common, r.arrivals[:0], departures); err != nil {
		return err
	}
	r.slots.consecutive(r.comm.Level(), r.arrivals)
	if r.shared = false; r.plan == nil {
		r.plan, err = engine.NewPlan(r.comm, verb, common, r.items.Side, r.slots.Side)
	} else {
		err = cmp.Or(r.closeRagged(), r.plan.Reset(verb, common, r.items.Side, r.slots.Side))
	}
	if err != nil || !own.hasIDs {
		return err
	}

	ids := r.ints(r.slots.Len)
	if err := engine.Do(r.plan, engine.Exchange{Verb: verb, Stride: 1, Exact: true}, [][]int{ids}, [][]int{own.ids}); err != nil {
		return err
	}
	r.slots.listed(r.comm.Level(), r.arrivals, ids)
	r.shared = r.repeats(ids, r.slots.Len)
	r.slots.Len = max(r.slots.Len, leastSlots)
	r.plan.Reselect(r.items.Side, r.slots.Side)
	return nil
}

// Len returns the number of slots on this rank: the items that arrive or, with [DestIDs], their highest id plus one.
func (r *Plan) Len() int { return r.slots.Len }

// Items returns the number of items that this rank sends.
func (r *Plan) Items() int { return r.items.Len }

// Sources returns, for each slot, the rank whose item [Forward] leaves there, or -1 if nobody fills it.
// It panics if the ids are so sparse that the list would not fit in memory.
func (r *Plan) Sources() []int {
	if err := fits[int](r.Len(), 1); err != nil {
		panic(fmt.Errorf("route.Plan.Sources: %w", err))
	}
	sources := slices.Repeat([]int{-1}, r.Len())
	r.slots.each(func(peer int, slots []int) {
		for _, slot := range slots {
			sources[slot] = peer
		}
	})
	return sources
}

// Stats returns what the route has done on this rank.
func (r *Plan) Stats() riffle.Stats { return r.plan.Stats() }

// Close frees the route's memory. It is local, and nothing may be in flight.
func (r *Plan) Close() error {
	if err := cmp.Or(r.closeRagged(), r.plan.Close(world.RouteClose)); err != nil {
		return err
	}
	world.Kept[spareTables](r.comm).Put(r.tables)
	*r = Plan{comm: r.comm, plan: r.plan, tables: new(tables)}
	return nil
}
