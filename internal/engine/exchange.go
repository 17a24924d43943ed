package engine

import (
	"fmt"
	"reflect"

	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/compress"
	"github.com/riffle-go/riffle/internal/kernel/fold"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/world"
)

// Exchange says how to run a plan once. All ranks pass the same.
type Exchange struct {
	Verb    world.Verb
	Reverse bool // from the plan's destination array to its source array
	Stride  int  // elements in an item

	// Within lets each destination be its own source. What a rank reads of it and what it writes must be disjoint.
	Within bool
	// Pushing says that the source is a stage in cache. Senders then do the moving where they can, so that it stays in theirs.
	Pushing bool
	// Draining says that the destination is a part of something far larger, and so wants streaming stores.
	Draining bool
	// Ordered makes arrivals land in order of source rank, for a destination whose selections overlap.
	// It alone may differ between ranks.
	Ordered bool
	// Reduce, if set, combines arrivals with the destination's items, in order of source rank. Op names it.
	Reduce *arith.Reduction
	Op     arith.Op
	// Exact keeps a lossy compression away from a pattern's own data, such as ids.
	Exact bool
	// Borrow leaves what arrives in the peer's array wherever that can be reached, for [Visit].
	// Only the rest lands in the destination. Every selection must be a [Run].
	Borrow bool
	// Then, if set, is called by Wait once all has arrived, for what the pattern has left to do.
	Then func()
	// Held are arrays that the pattern itself reads and writes until Wait returns. No other operation may use them.
	Held [][]byte
}

// Do runs an exchange from each of srcs to the matching one of dsts. It is collective.
func Do[T any](p *Plan, x Exchange, dsts, srcs [][]T) error {
	return Wait(Start(p, x, dsts, srcs))
}

// Start begins what [Do] does, without waiting for any peer. Any error fails the world.
func Start[T any](p *Plan, x Exchange, dsts, srcs [][]T) (Request, error) {
	fail := func(err error) (Request, error) { return Request{}, p.comm.Fail(x.Verb, err) }
	id, err := world.TypeOf[T](p.comm)
	switch {
	case err != nil:
		return fail(err)
	case p.closed:
		return fail(p.Closed())
	case x.Stride < 1:
		return fail(fmt.Errorf("the stride is %d, want 1 or more", x.Stride))
	case len(dsts) != len(srcs):
		return fail(fmt.Errorf("there are %d destinations but %d sources", len(dsts), len(srcs)))
	}

	span := p.Call(x.Verb, stats.Wait)
	defer span.End()
	o := p.idle.Get()
	o.metered = span.Call()
	o.plan, o.Exchange, o.width = p, x, x.Stride*mem.Sizeof[T]()
	o.Reduce = fold.Vectorized(p.comm.Level(), x.Reduce)
	if p.settings.compressed() {
		if err := o.describeElements(id, mem.Sizeof[T]()); err != nil {
			return fail(err)
		}
	}
	from, to := x.sides()
	if o.srcs, err = AppendFields(o.srcs, srcs, x.role("source"), p.lens[from], x.Stride); err != nil {
		return fail(err)
	}
	if o.dsts, err = AppendFields(o.dsts, dsts, x.role("destination"), p.lens[to], x.Stride); err != nil {
		return fail(err)
	}
	apart := o.srcs
	if x.Within {
		apart = nil
	}
	if err := CheckOverlap(p.comm, o.dsts, apart); err != nil {
		return fail(err)
	}
	if err := o.enterStages(); err != nil {
		return fail(err)
	}
	sig := world.Signature{Verb: x.Verb, Op: x.Op, Fields: uint32(len(srcs)), Plan: p.id, Type: id, Count: x.Stride}
	if err := o.begin(sig); err != nil {
		return Request{}, err
	}
	return Request{o, o.turn}, nil
}

// describeElements tells the codec what it compresses.
func (o *operation) describeElements(id world.TypeID, size int) error {
	o.format = compress.Format{Size: size, Float: isFloat(id.Kind()), Lanes: o.Stride}
	if id.Kind() == reflect.Complex64 || id.Kind() == reflect.Complex128 {
		o.format.Size, o.format.Lanes = size/2, 2*o.Stride
	}
	switch {
	case o.Exact:
		return nil
	case o.Reduce != nil:
		return o.plan.settings.RefuseLossy("the terms of a reduction")
	default:
		return o.plan.settings.CheckElement(id)
	}
}

// sides returns which of the plan's arrays is read and which is written.
func (x *Exchange) sides() (from, to int) {
	if x.Reverse {
		return 1, 0
	}
	return 0, 1
}

// role returns what errors call a source or a destination.
func (x *Exchange) role(name string) string {
	if x.Within {
		return "field"
	}
	return name
}

// AppendFields appends the bytes of the first items of each field.
func AppendFields[T any](out [][]byte, fields [][]T, role string, items, stride int) ([][]byte, error) {
	for i, field := range fields {
		if len(field) < items || stride > 1 && len(field)/stride < items {
			want := fmt.Sprint(items)
			if stride > 1 {
				want = fmt.Sprintf("%d items of %d", items, stride)
			}
			return nil, fmt.Errorf("%s has length %d, want at least %s", fieldName(role, i, len(fields)), len(field), want)
		}
		out = append(out, mem.Bytes(field[:items*stride]))
	}
	return out, nil
}

func fieldName(role string, i, fields int) string {
	if fields == 1 {
		return "the " + role
	}
	return fmt.Sprint(role, " ", i)
}

// CheckOverlap refuses destinations that overlap another field, and fields that an operation in flight uses.
// Where the destinations are their own sources, srcs is nil.
func CheckOverlap(c *world.Comm, dsts, srcs [][]byte) error {
	x := Exchange{Within: srcs == nil}
	name := func(role string, i int) string { return fieldName(x.role(role), i, len(dsts)) }
	for i, dst := range dsts {
		for j, src := range srcs {
			if mem.Overlap(dst, src) {
				return fmt.Errorf("%s overlaps %s", name("destination", i), name("source", j))
			}
		}
		for j, earlier := range dsts[:i] {
			if mem.Overlap(dst, earlier) {
				return fmt.Errorf("%s overlaps %s", name("destination", i), name("destination", j))
			}
		}
		if c.InUse(dst, true) != nil {
			return c.CheckIdle(name("destination", i), dst, true)
		}
	}
	for i, src := range srcs {
		if c.InUse(src, false) != nil {
			return c.CheckIdle(name("source", i), src, false)
		}
	}
	return nil
}
