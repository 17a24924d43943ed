package gs

import (
	"fmt"
	"math"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/kernel/fold"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/world"
)

// An operation is one call in flight. Plans keep them for later calls, so that repeating one allocates nothing.
type operation struct {
	plan    *plan
	pass    fold.Pass // over the interior
	fields  [][]byte
	scratch []byte // for each field, pitch bytes apart: slots, arrivals and results
	pitch   int
	early   int    // stages, counted through all fields, that were done before the exchange was
	views   []any  // a *views[T] for each T so far
	then    func() // finish, bound once
}

// views are the scratch arrays as the engine takes them.
type views[T any] struct{ slots, arrivals [][]T }

func start[T riffle.Number](g *Plan, verb world.Verb, op riffle.Op, fields [][]T) (riffle.Request, error) {
	if g == nil || g.plan == nil {
		return riffle.Request{}, fmt.Errorf("%v: the plan is nil, want one from gs.New", verb)
	}
	defer g.exchange.Call(verb, stats.Compute).End()
	p, o := g.plan, g.idle.Get()
	if o.plan == nil {
		o.plan, o.then = p, o.finish
	}
	for _, field := range fields {
		o.fields = append(o.fields, mem.Bytes(field))
	}
	if err := check(g, verb, op, fields); err != nil {
		return riffle.Request{}, p.comm.Fail(verb, err)
	}
	o.pass = fold.Pass{Level: p.comm.Level(), Op: fold.For[T](op, p.reproducible), Mode: fold.All, Item: g.stride * mem.Sizeof[T]()}
	if verb == world.GSReduce {
		o.pass.Mode = fold.ToFirst
	}
	o.pitch = mem.RoundUp((p.slots+p.arrivals+p.results)*o.pass.Item, mem.Line)
	var err error
	if size := len(fields) * o.pitch; size > 0 {
		if o.scratch, err = p.comm.Scratch().Take(size); err != nil {
			return riffle.Request{}, p.comm.Fail(verb, err)
		}
	}

	v := viewsOf[T](o)
	v.slots, v.arrivals = v.slots[:0], v.arrivals[:0]
	for i := range fields {
		o.gather(i)
		numbers, split := mem.Slice[T](o.values(i)), p.slots*g.stride
		v.slots, v.arrivals = append(v.slots, numbers[:split]), append(v.arrivals, numbers[split:])
	}
	x := engine.Exchange{Verb: verb, Op: op, Stride: g.stride, Then: o.then, Held: o.fields}
	r, err := engine.Start(p.exchange, x, v.arrivals, v.slots)
	if err != nil {
		return r, err
	}
	if err := o.interior(r); err != nil {
		return riffle.Request{}, r.Wait()
	}
	return r, nil
}

func check[T riffle.Number](g *Plan, verb world.Verb, op riffle.Op, fields [][]T) error {
	if err := g.exchange.Closed(); err != nil {
		return err
	}
	if verb != world.GSBroadcast {
		if _, err := arith.For[T](op); err != nil {
			return err
		}
	}
	if most := math.MaxInt / mem.Sizeof[T]() / max(1, g.entries); g.stride < 1 || g.stride > most {
		return fmt.Errorf("the stride is %d, want 1 to %d", g.stride, most)
	}
	for i, field := range fields {
		if want := g.entries * g.stride; len(field) != want {
			return fmt.Errorf("field %d has length %d, want %d: %d for each of %d ids", i, len(field), want, g.stride, g.entries)
		}
		if b := mem.Bytes(field); g.comm.InUse(b, true) != nil {
			return g.comm.CheckIdle(fmt.Sprint("field ", i), b, true)
		}
		for j, other := range fields[:i] {
			if mem.Overlap(mem.Bytes(field), mem.Bytes(other)) {
				return fmt.Errorf("field %d overlaps field %d", i, j)
			}
		}
	}
	return nil
}

func viewsOf[T any](o *operation) *views[T] {
	for _, v := range o.views {
		if v, ok := v.(*views[T]); ok {
			return v
		}
	}
	v := new(views[T])
	o.views = append(o.views, v)
	return v
}

func (o *operation) slots(field int) []byte { return o.values(field)[:o.plan.slots*o.pass.Item] }

// values returns a field's slots and arrivals.
func (o *operation) values(field int) []byte {
	return o.scratch[field*o.pitch:][:(o.plan.slots+o.plan.arrivals)*o.pass.Item]
}

// results returns a field's value for each id of the boundary. They are apart from the slots, because writing where a peer has just read is slow.
func (o *operation) results(field int) []byte {
	return o.scratch[field*o.pitch+len(o.values(field)):][:o.plan.results*o.pass.Item]
}

// in returns the operation's pass in another mode.
func (o *operation) in(mode fold.Mode) fold.Pass {
	pass := o.pass
	pass.Mode = mode
	return pass
}

// gather fills a field's slots.
func (o *operation) gather(field int) {
	slots := o.slots(field)
	if len(slots) > fewBytes {
		clear(slots)
	}
	// Going backwards leaves in cache what the interior starts with.
	for s := len(o.plan.stages) - 1; s >= 0; s-- {
		o.plan.stages[s].gathered.Run(o.in(fold.Gather), slots, o.fields[field])
	}
}

// interior does the work that needs no other rank, and advances the exchange as it goes.
func (o *operation) interior(r riffle.Request) (err error) {
	o.early = 0
	arrived := false
	for i, field := range o.fields {
		for s := range o.plan.stages {
			if !arrived && o.early > 0 {
				if arrived, err = engine.Glance(r); err != nil {
					return err
				} else if arrived {
					o.combine()
				}
			}
			o.plan.stages[s].interior.Run(o.pass, field, field)
			if arrived {
				o.scatter(i, s)
			} else {
				o.early++
			}
		}
	}
	return nil
}

// combine works the results out, once all has arrived.
func (o *operation) combine() {
	for i := range o.fields {
		o.plan.across.Run(o.in(fold.Gather), o.results(i), o.values(i))
		if slots := o.slots(i); len(slots) <= fewBytes {
			fold.Claim(o.pass.Level, slots)
		}
	}
}

// scatter gives a stage's boundary its results.
func (o *operation) scatter(field, stage int) {
	groups := &o.plan.stages[stage].boundary
	if o.pass.Mode == fold.ToFirst {
		groups = &o.plan.stages[stage].owned
	}
	groups.Run(o.in(fold.Scatter), o.results(field), o.fields[field])
}

func (o *operation) finish() {
	stages := len(o.plan.stages)
	if o.early == stages*len(o.fields) {
		o.combine()
	}
	for i := o.early - 1; i >= 0; i-- {
		o.scatter(i/stages, i%stages)
	}
	if o.scratch != nil {
		o.plan.comm.Scratch().Give(o.scratch)
	}
	clear(o.fields)
	o.fields, o.scratch = o.fields[:0], nil
	o.plan.idle.Put(o)
}
