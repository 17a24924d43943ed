package gs_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/gs"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

func TestMain(m *testing.M) {
	Programs{"property": func(c *riffle.Comm) error {
		for seed := range uint64(12) {
			Check(draw(seed, c.Size()).check(c))
		}
		return repeatWithoutAllocating(c)
	}}.Serve()
	m.Run()
}

// A problem is every rank's ids, and how to plan for them.
type problem struct {
	ids          [][]int64
	reproducible bool
	options      []riffle.Option
	stride       int
}

// draw makes ids that come singly and in runs, rising or falling, dense or spread over all 63 bits.
func draw(seed uint64, ranks int) problem {
	random := rand.New(rand.NewPCG(seed, uint64(ranks)))
	p := problem{reproducible: seed%2 == 1, stride: []int{1, 1, 2, 3, 19}[seed%5]}
	if seed%3 != 0 {
		p.options = Options(random)
	}
	size, spread := 1+random.IntN(600/p.stride), []int64{1, 1, 64, 1 << 47}[random.IntN(4)]
	for range ranks {
		var ids []int64
		for n := size * random.IntN(3); len(ids) < n; {
			start, step := random.Int64N(int64(size*ranks/2+1))*spread-3, []int64{1, 1, -1, 0}[random.IntN(4)]
			if random.IntN(20) == 0 {
				start = math.MaxInt64 - 5
			}
			for i := range 1 + random.Int64N(24)*random.Int64N(2) {
				ids = append(ids, start+i*step)
			}
		}
		p.ids = append(p.ids, ids)
	}
	return p
}

func (p problem) plan(c *riffle.Comm) *gs.Plan {
	options := slices.Clone(p.options)
	if p.reproducible {
		options = append(options, gs.Reproducible())
	}
	return Must(gs.New(c, p.ids[c.Rank()], options...)).Interleaved(max(1, p.stride))
}

type entry struct{ rank, at int }

// An oracle lists each id's copies, by rank and then by position.
type oracle struct {
	problem
	copies map[int64][]entry
}

func (p problem) check(c *riffle.Comm) error {
	// The planner has had another job, so that what it fails to reset shows.
	Check(draw(uint64(len(p.ids[0])), c.Size()).plan(c).Close())
	o, g := oracle{p, map[int64][]entry{}}, p.plan(c)
	o.stride = max(1, p.stride)
	for rank, ids := range p.ids {
		for at, id := range ids {
			if id >= 0 {
				o.copies[id] = append(o.copies[id], entry{rank, at})
			}
		}
	}
	var owners []bool
	var multiplicities []int
	for at, id := range p.ids[c.Rank()] {
		owners = append(owners, id >= 0 && o.copies[id][0] == entry{c.Rank(), at})
		multiplicities = append(multiplicities, max(1, len(o.copies[id])))
	}
	Check(Equal("the sizes", []int64{int64(g.Len()), g.Distinct()}, []int64{int64(len(owners)), int64(len(o.copies))}))
	Check(Equal("Owners", g.Owners(), owners))
	Check(Equal("Multiplicities", Must(g.Multiplicities()), multiplicities))

	near1 := func(h uint32) float64 { return 1 + float64(int32(h))/3e10 }
	checkReals(c, g, o, near1)
	checkReals(c, g, o, func(h uint32) float32 { return float32(near1(h)) })
	checkReals(c, g, o, func(h uint32) int32 { return int32(h) })
	checkReals(c, g, o, func(h uint32) int64 { return int64(int32(h)) << 20 })
	// Powers of i are exact in any order.
	unit := func(h uint32) complex128 { return []complex128{1, 1i, -1, -1i}[h>>30] }
	checkOps(c, g, o, unit, sumAndProduct[complex128](), nil)
	checkOps(c, g, o, func(h uint32) complex64 { return complex64(unit(h)) }, sumAndProduct[complex64](), nil)
	return g.Close()
}

type operators[T any] []func(a, b T) T // from Sum on

func sumAndProduct[T riffle.Number]() operators[T] {
	return operators[T]{func(a, b T) T { return a + b }, func(a, b T) T { return a * b }}
}

func checkReals[T float32 | float64 | int32 | int64](c *riffle.Comm, g *gs.Plan, o oracle, value func(uint32) T) {
	ops := append(sumAndProduct[T](), func(a, b T) T { return min(a, b) }, func(a, b T) T { return max(a, b) })
	checkOps(c, g, o, value, ops, slices.Sort)
}

func fold[T any](values []T, op func(a, b T) T) T {
	result := values[0]
	for _, v := range values[1:] {
		result = op(result, v)
	}
	return result
}

// checkOps has Apply, Reduce and Broadcast in flight together, and compares their bits with the documented order's.
func checkOps[T riffle.Number](c *riffle.Comm, g *gs.Plan, o oracle, value func(uint32) T, ops operators[T], sort func([]T)) {
	input := func(e entry, k int) T { return value(uint32(e.rank*1000003+e.at*101+k) * 2654435761) }
	field := func(of func(e entry, copies []entry, k int) T) (u []T) {
		for at, id := range o.ids[c.Rank()] {
			for k := range o.stride {
				if e := (entry{c.Rank(), at}); id < 0 || of == nil {
					u = append(u, input(e, k))
				} else {
					u = append(u, of(e, o.copies[id], k))
				}
			}
		}
		return u
	}
	fresh, broadcast := field(nil), field(func(_ entry, copies []entry, k int) T { return input(copies[0], k) })
	for i, op := range ops {
		known := map[[3]int]T{}
		combined := func(_ entry, copies []entry, k int) T {
			key := [3]int{copies[0].rank, copies[0].at, k}
			if v, ok := known[key]; ok {
				return v
			}
			var values []T
			for j, e := range copies {
				if last := len(values) - 1; j > 0 && e.rank == copies[j-1].rank && !o.reproducible {
					values[last] = op(values[last], input(e, k))
				} else {
					values = append(values, input(e, k))
				}
			}
			if o.reproducible && sort != nil {
				sort(values)
			}
			known[key] = fold(values, op)
			return known[key]
		}
		applied, reduced := field(combined), field(func(e entry, copies []entry, k int) T {
			if e == copies[0] {
				return combined(e, copies, k)
			}
			return input(e, k)
		})

		name, u, v, w, x := riffle.Sum+riffle.Op(i), slices.Clone(fresh), slices.Clone(fresh), slices.Clone(fresh), slices.Clone(fresh)
		first, second := Must(gs.StartApply(g, name, u, v)), Must(gs.StartReduce(g, name, w))
		Check(cmp.Or(gs.Broadcast(g, x), second.Wait(), first.Wait()))
		what := fmt.Sprintf("%v of %T after ", name, u)
		Check(cmp.Or(Equal(what+"Apply", u, applied), Equal(what+"Apply, second field", v, applied),
			Equal(what+"Reduce", w, reduced), Equal(what+"Broadcast", x, broadcast)))
	}
}

func TestAgainstSerialOracle(t *testing.T) {
	for seed := range uint64(48) {
		ranks, topology := []int{1, 2, 3, 5, 8}[seed/2%5], Topologies[seed/3%4]
		if err := topology.Run(t.Context(), ranks, draw(seed, ranks).check); err != nil {
			t.Errorf("seed %d, %d ranks, %v: %v", seed, ranks, topology, err)
		}
	}
}

func TestUnderMPI(t *testing.T) { UnderMPI(t, 3, "property") }

func repeatWithoutAllocating(c *riffle.Comm) error {
	for seed := range uint64(2) {
		g := draw(15*seed, c.Size()).plan(c)
		u, v, w := make([]float64, g.Len()), make([]float64, g.Len()), make([]complex64, 3*g.Len())
		Check(NoAllocations(c, func() error {
			return cmp.Or(gs.Apply(g, riffle.Sum, u, v), gs.Reduce(g.Interleaved(3), riffle.Product, w), gs.Broadcast(g, u))
		}))
	}
	return nil
}

func TestRepeatingAllocatesNothing(t *testing.T) { Each(t, 3, repeatWithoutAllocating) }
