package route_test

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/riffle-go/riffle"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/route"
)

func TestMain(m *testing.M) {
	Programs{"property": func(c *riffle.Comm) error {
		for seed := range 30 {
			if err := draw(uint64(seed), c.Size()).check(c); err != nil {
				return err
			}
		}
		return nil
	}, "allocations": repeatWithoutAllocating}.Serve()
	m.Run()
}

// A problem is every rank's arguments, so that each rank can work out its answer serially.
type problem struct {
	seed           uint64
	dests, ids     [][]int // ids is nil without DestIDs
	stride, fields int
	options        []riffle.Option
}

func draw(seed uint64, ranks int) problem {
	random := rand.New(rand.NewPCG(seed, uint64(ranks)))
	pick := func(values ...int) int { return values[random.IntN(len(values))] }
	p := problem{seed: seed, stride: pick(1, 1, 2, 3, 8), fields: pick(1, 1, 3), dests: make([][]int, ranks)}
	p.options = append(Options(random), riffle.Discovery(random.IntN(4)))
	most, pattern, idKind := pick(3, 40, 40, 3000/ranks, 3000/ranks, 70000/ranks), random.IntN(5), random.IntN(4)
	arrivals := make([]int, ranks)
	for rank := range p.dests {
		dests := make([]int, pick(0, 1, 1, 1)*random.IntN(most+1))
		for i := range dests {
			switch {
			case pattern == 0:
				dests[i] = ranks - 1
			case pattern == 1 && random.IntN(10) > 0:
				dests[i] = rank
			case pattern == 1:
				dests[i] = (rank + 1) % ranks
			default:
				dests[i] = random.IntN(ranks)
			}
			arrivals[dests[i]]++
		}
		if p.dests[rank] = dests; pattern == 2 {
			slices.Sort(dests)
		}
	}
	if idKind == 0 {
		return p
	}
	// Ids are a permutation, distinct with holes, or repeated.
	free := make([][]int, ranks)
	for rank, n := range arrivals {
		free[rank] = random.Perm(n * min(idKind, 2))
	}
	p.ids = make([][]int, ranks)
	for rank, dests := range p.dests {
		for _, to := range dests {
			id := free[to][0]
			if free[to] = free[to][1:]; idKind == 3 {
				id /= 5
			}
			p.ids[rank] = append(p.ids[rank], id)
		}
	}
	return p
}

// A trip is one item's journey.
type trip struct{ from, at, to, slot int }

// trips lists, in arrival order, the journeys that start or end at a rank, and counts its slots.
func (p problem) trips(rank int) (trips []trip, slots int) {
	filled := make([]int, len(p.dests))
	for from, dests := range p.dests {
		for at, to := range dests {
			t := trip{from, at, to, filled[to]}
			if filled[to]++; p.ids != nil {
				t.slot = p.ids[from][at]
			}
			if to == rank {
				slots = max(slots, t.slot+1)
			}
			if from == rank || to == rank {
				trips = append(trips, t)
			}
		}
	}
	return trips, slots
}

func (p problem) arguments(rank int) []riffle.Option {
	if p.ids == nil {
		return p.options
	}
	return append(slices.Clip(p.options), route.DestIDs(p.ids[rank]))
}

func (p problem) check(c *riffle.Comm) error {
	// The route has had another life, so that what Replan fails to reset shows.
	before := draw(p.seed+1000, c.Size())
	r := Must(route.New(c, before.dests[c.Rank()], before.arguments(c.Rank())...))
	Check(checkRagged(c, r, before))
	dests := slices.Clone(p.dests[c.Rank()])
	Check(r.Replan(dests, p.arguments(c.Rank())...))
	clear(dests)

	var err error
	switch p.seed % 4 {
	case 0:
		err = checkMoves(c, r, p, func(v int) byte { return byte(v) })
	case 1:
		err = checkMoves(c, r, p, func(v int) [3]byte { return [3]byte{byte(v), byte(v >> 8), byte(v >> 16)} })
	case 2:
		err = checkMoves(c, r, p, func(v int) int32 { return int32(v) })
	default:
		err = checkMoves(c, r, p, func(v int) float64 { return float64(v) })
	}
	if err := errors.Join(err, checkReduce(c, r, p), checkRagged(c, r, p), r.Close()); err != nil {
		return fmt.Errorf("seed %d: %w", p.seed, err)
	}
	return nil
}

// tag is a number that is unlikely to be the same for other arguments.
func tag(rank, at, element, field int) int {
	return 1 + int(uint32(rank*7919+at*104729+element*31+field*1299709)*2654435761>>9)
}

func checkMoves[T comparable](c *riffle.Comm, r *route.Plan, p problem, value func(int) T) error {
	me := c.Rank()
	trips, slots := p.trips(me)
	sources := slices.Repeat([]int{-1}, slots)
	for _, t := range trips {
		if t.to == me {
			sources[t.slot] = t.from
		}
	}
	if err := Equal("Sources", r.Sources(), sources); err != nil {
		return err
	}

	random := rand.New(rand.NewPCG(p.seed, uint64(me)))
	// Arrays end in one item more than is needed, which must be left alone.
	fresh := func(items, salt int) (arrays, copies [][]T) {
		for field := range p.fields {
			array := Buffer[T](c, (items+1)*p.stride, random.IntN(4) >= int(p.seed%3)*2)
			for i := range array {
				array[i] = value(tag(me, i/p.stride, i%p.stride, field+salt))
			}
			arrays, copies = append(arrays, array), append(copies, slices.Clone(array))
		}
		return arrays, copies
	}
	items, wantItems := fresh(r.Items(), 0)
	arrived, wantArrived := fresh(slots, 10)
	back, wantBack := fresh(r.Items(), 20)
	answers, wantAnswers := fresh(slots, 30)
	for _, t := range trips {
		for i := range p.fields * p.stride {
			field, e := i/p.stride, i%p.stride
			if t.to == me {
				wantArrived[field][t.slot*p.stride+e] = value(tag(t.from, t.at, e, field))
			}
			if t.from == me {
				wantBack[field][t.at*p.stride+e] = value(tag(t.to, t.slot, e, field+30))
			}
		}
	}
	// Both directions are in flight at once, and ranks wait for them in different orders.
	requests := []riffle.Request{Must(route.StartForwardAll(r, arrived, items, p.stride)), Must(route.StartReverseAll(r, back, answers, p.stride))}
	Check(cmp.Or(requests[me%2].Wait(), requests[1-me%2].Wait()))

	once := Must(route.Send(c, p.dests[me], items[0], p.stride, p.arguments(me)...))
	wantOnce := slices.Clone(wantArrived[0][:slots*p.stride])
	for slot, source := range sources {
		if source < 0 {
			clear(wantOnce[slot*p.stride:][:p.stride])
		}
	}
	same := func(what string, got, want [][]T) error {
		return Equal(what, slices.Concat(got...), slices.Concat(want...))
	}
	return cmp.Or(same("arrived", arrived, wantArrived), same("back", back, wantBack), Equal("Send's result", once, wantOnce),
		same("items", items, wantItems), same("answers", answers, wantAnswers))
}

// checkReduce uses numbers of such different sizes that another order of arithmetic would give other bits.
func checkReduce(c *riffle.Comm, r *route.Plan, p problem) error {
	value := func(rank, at, e int) float64 {
		n := tag(rank, at, e, 0)
		return float64(n-1<<22) / float64(int(1)<<(n%50)+2)
	}
	op := riffle.Op(1 + p.seed/4%4)
	trips, slots := p.trips(c.Rank())
	items, arrived := Buffer[float64](c, r.Items()*p.stride, p.seed%2 == 0), make([]float64, slots*p.stride)
	for i := range items {
		items[i] = value(c.Rank(), i/p.stride, i%p.stride)
	}
	for i := range arrived {
		arrived[i] = value(-1, i, 0)
	}
	want := slices.Clone(arrived)
	for _, t := range trips {
		for e := 0; e < p.stride && t.to == c.Rank(); e++ {
			z, y := &want[t.slot*p.stride+e], value(t.from, t.at, e)
			*z = [...]float64{riffle.Sum: *z + y, riffle.Product: *z * y, riffle.Min: min(*z, y), riffle.Max: max(*z, y)}[op]
		}
	}
	Check(route.Reduce(r, op, arrived, items, p.stride))
	return Equal(op.String(), arrived, want)
}

func checkRagged(c *riffle.Comm, r *route.Plan, p problem) error {
	item := func(rank, at, salt int) []int32 {
		values := make([]int32, tag(rank, at, 0, salt)%7)
		for e := range values {
			values[e] = int32(tag(rank, at, e, salt))
		}
		return values
	}
	join := func(n int, item func(i int) []int32) route.Ragged[int32] {
		out := route.Ragged[int32]{Offsets: []int{0}}
		for i := range n {
			out.Values = append(out.Values, item(i)...)
			out.Offsets = append(out.Offsets, len(out.Values))
		}
		return out
	}
	me := c.Rank()
	trips, slots := p.trips(me)
	wantArrived, wantBack := make([][]int32, slots), make([][]int32, r.Items())
	for _, t := range trips {
		if t.to == me {
			wantArrived[t.slot] = item(t.from, t.at, 0)
		}
		if t.from == me {
			wantBack[t.at] = item(t.to, t.slot, 1)
		}
	}
	arrived, back := route.Ragged[int32]{Offsets: slices.Repeat([]int{5}, 20)}, route.Ragged[int32]{}
	Check(route.ForwardRagged(r, &arrived, join(r.Items(), func(i int) []int32 { return item(me, i, 0) })))
	Check(route.ReverseRagged(r, &back, join(slots, func(i int) []int32 { return item(me, i, 1) })))
	same := func(what string, got route.Ragged[int32], items [][]int32) error {
		want := join(len(items), func(i int) []int32 { return items[i] })
		return cmp.Or(Equal(what+" offsets", got.Offsets, want.Offsets), Equal(what+" values", got.Values, want.Values))
	}
	return cmp.Or(same("ragged forward", arrived, wantArrived), same("ragged reverse", back, wantBack))
}

func TestAgainstSerialOracle(t *testing.T) {
	seeds := 200
	if testing.Short() {
		seeds = 40
	}
	for seed := range seeds {
		ranks := 1 + seed%33
		if seed >= 66 {
			ranks = 1 + seed%5
		}
		topology := Topologies[seed/3%len(Topologies)]
		if err := topology.Run(t.Context(), ranks, draw(uint64(seed), ranks).check); err != nil {
			t.Fatalf("%d ranks, %v: %v", ranks, topology, err)
		}
	}
}

func TestNamedCases(t *testing.T) {
	for name, p := range map[string]problem{
		"nothing at all":     {dests: [][]int{nil, nil, nil}},
		"empty ranks":        {dests: [][]int{nil, {3, 0, 3}, nil, nil}},
		"all to one":         {dests: [][]int{{1, 1}, {1}, {1, 1, 1}}},
		"one item with id 9": {dests: [][]int{{1}, nil}, ids: [][]int{{9}, nil}},
		"all to one slot":    {dests: [][]int{{0, 0}, {0}, {0, 0}}, ids: [][]int{{2, 2}, {2}, {2, 2}}},
		"above 64 ranks":     draw(7, 70),
	} {
		t.Run(name, func(t *testing.T) {
			p.stride, p.fields = 3, 2
			Each(t, len(p.dests), p.check)
		})
	}
}

func TestItemsWiderThanAChunk(t *testing.T) {
	p := problem{seed: 3, stride: 17000, fields: 1, dests: [][]int{{1, 0, 1, 0}, {0, 1, 0}}, ids: [][]int{{2, 1, 0, 0}, {3, 1, 2}}}
	Each(t, 2, p.check)
}

func TestCrystalSplitsLongBundles(t *testing.T) {
	p := problem{seed: 3, stride: 50000, fields: 1, dests: [][]int{{1, 1, 2, 1}, {0}, {1, 0}}, options: []riffle.Option{riffle.Crystal}}
	Each(t, 3, p.check)
}

func TestUnderMPI(t *testing.T) {
	UnderMPI(t, 3, "property")
	UnderMPI(t, 2, "allocations")
}

func repeatWithoutAllocating(c *riffle.Comm) error {
	for _, method := range riffle.Methods() {
		dests, ids := make([]int, 900), make([]int, 900)
		ragged := route.Ragged[float64]{Offsets: make([]int, len(dests)+1), Values: make([]float64, len(dests))}
		for i := range dests {
			dests[i], ids[i], ragged.Offsets[i+1] = tag(c.Rank(), i, 0, 0)%c.Size(), tag(c.Rank(), i, 1, 0)%750, i
		}
		r := Must(route.New(c, dests, route.DestIDs(ids), method))
		items, arrived := make([]float64, 2*r.Items()), make([]float64, 2*r.Len())
		var out route.Ragged[float64]
		Check(NoAllocations(c, func() error {
			return cmp.Or(route.Forward(r, arrived, items, 2), route.Reverse(r, items, arrived, 2),
				route.Reduce(r, riffle.Max, arrived, items, 2), route.ForwardRagged(r, &out, ragged))
		}))
	}
	return nil
}

func TestRepeatingAllocatesNothing(t *testing.T) { Each(t, 3, repeatWithoutAllocating) }
