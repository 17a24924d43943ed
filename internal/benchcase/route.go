package benchcase

import (
	"errors"
	"fmt"
	"time"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/route"
)

const (
	strideParam  Param = "stride"  // float64 values in an item
	idsParam     Param = "ids"     // items land in random slots
	reverseParam Param = "reverse" // time the way back
	raggedParam  Param = "ragged"  // items have 0 to 7 values, whatever the stride
	oneShotParam Param = "oneshot" // each call plans, allocates and moves
)

// routePattern sends items to random ranks. A shape has one axis: the items on each rank.
func routePattern() Pattern {
	p := Pattern{
		Name:        "route",
		Params:      []Param{strideParam, idsParam, reverseParam},
		ExtraParams: []Param{raggedParam, oneShotParam},
		// There are many cases, and the large ones vary little between calls.
		Effort: Effort{Budget: 30 * time.Millisecond, MinReps: 3},
		run:    runRoute,
	}
	of := func(items int, params Params) Case {
		return Case{Pattern: p.Name, Shape: Shape{items}, Element: Float64, Params: Params{strideParam: 1}.With(params)}
	}
	for _, items := range []int{1e3, 1e5, 1e7} {
		for _, stride := range []int{1, 3} {
			for ids := range 2 {
				for reverse := range 2 {
					p.Standard = append(p.Standard, of(items, Params{strideParam: stride, idsParam: ids, reverseParam: reverse}))
				}
			}
		}
	}
	for _, items := range []int{1e3, 1e5} {
		p.Quick = append(p.Quick, of(items, nil), of(items, Params{strideParam: 3, idsParam: 1, reverseParam: 1}))
		p.Extra = append(p.Extra,
			of(items, Params{raggedParam: 1}),
			of(items, Params{raggedParam: 1, reverseParam: 1}),
			of(items, Params{oneShotParam: 1}))
	}
	return p
}

func checkRouteCase(k Case) error {
	switch p := k.Params; {
	case len(k.Shape) != 1:
		return fmt.Errorf("shape has %d axes, want 1: the items on each rank", len(k.Shape))
	case k.Element != Float64:
		return fmt.Errorf("element type is %q, want %s", k.Element, Float64)
	case p[strideParam] < 1:
		return fmt.Errorf("%s is %d, want 1 or more", strideParam, p[strideParam])
	case p.on(oneShotParam) && (p.on(reverseParam) || p.on(raggedParam)):
		return fmt.Errorf("%s goes with neither %s nor %s", oneShotParam, reverseParam, raggedParam)
	}
	return nil
}

func runRoute(c *riffle.Comm, k Case, effort Effort) (result Result, err error) {
	if err := checkRouteCase(k); err != nil {
		return Result{}, err
	}
	t := newTraffic(c, k)
	src, err := allocateItems(c, k.Memory, t)
	if err != nil {
		return Result{}, err
	}
	dst, err := allocateItems(c, k.Memory, t)
	if err != nil {
		return Result{}, err
	}
	r := router{comm: c, traffic: t, src: src, dst: dst}
	op := planned{operation{func() { t.write(src) }, r.move}, r.create, r.close}
	if k.Params.on(oneShotParam) {
		nothing := func() error { return nil }
		op.call, op.create, op.close = r.send, nothing, nothing
	}

	if result.Setup, err = op.measureSetup(c, effort); err != nil {
		return Result{}, err
	}
	if result.Time, err = op.measure(c, effort); err != nil {
		return Result{}, err
	}
	if err = agreeCorrect(c, t.misrouted(r.dst)); err != nil {
		return Result{}, err
	}
	sent := src.Values
	if t.ragged {
		sent = sent[:src.Offsets[t.items]]
	}
	if result.Floor, err = (operation{op.prepare, plainCopy(dst.Values, sent)}).measure(c, effort); err != nil {
		return Result{}, err
	}
	bytes := []int64{int64(len(sent) * k.Element.Size())}
	err = riffle.AllReduce(c, bytes, riffle.Sum)
	result.Bytes = bytes[0]
	return result, errors.Join(err, op.close(),
		release(c, k.Memory, src.Values, dst.Values), release(c, k.Memory, src.Offsets, dst.Offsets))
}

// allocateItems makes room for one rank's items, however long they are. It is collective.
func allocateItems(c *riffle.Comm, m Memory, t *traffic) (items route.Ragged[float64], err error) {
	offsets := 1
	if t.ragged {
		offsets += t.items
	}
	if items.Offsets, err = allocate[int](c, m, offsets); err != nil {
		return items, err
	}
	items.Values, err = allocate[float64](c, m, t.items*t.width)
	return items, err
}

// A router holds the calls to package route that are timed.
type router struct {
	comm *riffle.Comm
	*traffic
	src, dst route.Ragged[float64]
	plan     *route.Plan
}

func (r *router) options() []riffle.Option {
	if r.destIDs == nil {
		return nil
	}
	return []riffle.Option{route.DestIDs(r.destIDs)}
}

func (r *router) create() (err error) {
	r.plan, err = route.New(r.comm, r.destRanks, r.options()...)
	return err
}

func (r *router) close() error { return r.plan.Close() }

func (r *router) move() error {
	switch {
	case r.ragged && r.reverse:
		return route.ReverseRagged(r.plan, &r.dst, r.src)
	case r.ragged:
		return route.ForwardRagged(r.plan, &r.dst, r.src)
	case r.reverse:
		return route.Reverse(r.plan, r.dst.Values, r.src.Values, r.width)
	}
	return route.Forward(r.plan, r.dst.Values, r.src.Values, r.width)
}

func (r *router) send() (err error) {
	r.dst.Values, err = route.Send(r.comm, r.destRanks, r.src.Values, r.width, r.options()...)
	return err
}
