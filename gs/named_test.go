package gs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/gs"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

// periodicBox shares out a cube of elements, each of n^3 nodes, whose opposite faces are joined.
func periodicBox(edge, n, ranks int) [][]int64 {
	ids, elements := make([][]int64, ranks), edge*edge*edge
	for e := range elements {
		for node := range n * n * n {
			id := 0
			for _, at := range [][2]int{{e / edge / edge, node / n / n}, {e / edge % edge, node / n % n}, {e % edge, node % n}} {
				id = id*edge*(n-1) + (at[0]*(n-1)+at[1])%(edge*(n-1))
			}
			ids[e*ranks/elements] = append(ids[e*ranks/elements], int64(id))
		}
	}
	return ids
}

func TestNamedCases(t *testing.T) {
	for name, ids := range map[string][][]int64{
		"2x2x2 periodic elements on 8 ranks":  periodicBox(2, 4, 8),
		"2x2x2 periodic elements on 11 ranks": periodicBox(2, 3, 11),
		"two elements that share a vertex":    {{0, 1, 2, 3, 4, 5, 6, 7}, {7, 8, 9, 10, 11, 12, 13, 14}},
		"no ids":                              {{}, {-1, -1}},
	} {
		t.Run(name, func(t *testing.T) {
			Each(t, len(ids), problem{ids: ids}.check)
			Each(t, len(ids), problem{ids: ids, reproducible: true}.check)
		})
	}
}

// The boundary needs many chunks, the interior many tiles and stages, and the ids' home several rounds.
func TestLargeCases(t *testing.T) {
	crowd := slices.Repeat([][]int64{{7, 7}}, 150)
	for rank := range crowd {
		crowd[rank] = append(crowd[rank], int64(100+rank/2))
	}
	sparse := make([][]int64, 2)
	for i := range 50000 {
		sparse[i%2] = append(sparse[i%2], int64(i*i%40009)*0x1234567891)
	}
	for _, ids := range [][][]int64{periodicBox(9, 8, 2), crowd, sparse} {
		counts := map[int64]float64{}
		for _, id := range slices.Concat(ids...) {
			counts[id]++
		}
		Each(t, len(ids), func(c *riffle.Comm) error {
			u, want := make([]float64, len(ids[c.Rank()])), make([]float64, len(ids[c.Rank()]))
			for i, id := range ids[c.Rank()] {
				u[i], want[i] = float64(id), float64(id)*counts[id]
			}
			Check(gs.Apply(problem{ids: ids}.plan(c), riffle.Sum, u))
			return Equal("u", u, want)
		})
	}
}

// onRanks checks that every rank gets want from one value each.
func onRanks(t *testing.T, op riffle.Op, want float64, values ...float64) {
	t.Helper()
	Each(t, len(values), func(c *riffle.Comm) error {
		u := []float64{values[c.Rank()]}
		Check(gs.Apply(Must(gs.New(c, []int64{5})), op, u))
		return Equal(fmt.Sprint(op, values), []string{fmt.Sprint(u[0])}, []string{fmt.Sprint(want)})
	})
}

func TestCopiesAgreeWhereOrderMatters(t *testing.T) {
	onRanks(t, riffle.Sum, 0, 1e16, 1, -1e16)
	onRanks(t, riffle.Sum, 1, 1e16, -1e16, 1)
}

func TestMinAndMaxAreGos(t *testing.T) {
	inf, minusZero := math.Inf(1), math.Copysign(0, -1)
	for _, v := range [][]float64{{inf, inf, inf}, {-inf, 1, inf}, {1, math.NaN(), -inf}, {0, minusZero, 0}} {
		onRanks(t, riffle.Min, min(v[0], v[1], v[2]), v...)
		onRanks(t, riffle.Max, max(v[0], v[1], v[2]), v...)
	}
}

func withSlotsAndWithout(t *testing.T, ranks int, fn func(*riffle.Comm, riffle.Method) error) {
	t.Helper()
	for _, method := range []riffle.Method{riffle.Auto, riffle.PutSignal} {
		Each(t, ranks, func(c *riffle.Comm) error { return fn(c, method) })
	}
}

// dawdle holds rank 1 back now and then, before a call or within it.
func dawdle(c *riffle.Comm, round int) {
	if c.Rank() == 1 && round%37 == 0 {
		time.Sleep(200 * time.Microsecond)
	}
}

func TestOneIDWithADelayedRank(t *testing.T) {
	withSlotsAndWithout(t, 4, func(c *riffle.Comm, method riffle.Method) error {
		g := Must(gs.New(c, []int64{42}, method))
		for round := range int64(1000) {
			u := []int64{round << (12 * c.Rank())}
			dawdle(c, int(round))
			r := Must(gs.StartApply(g, riffle.Sum, u))
			dawdle(c, int(round)+11)
			Check(r.Wait())
			Check(Equal("u", u, []int64{round * 0x1001001001}))
		}
		return nil
	})
}

func TestAlternatingFieldCountsInALine(t *testing.T) {
	for _, shared := range []int{2, 300} { // in a note, and not
		withSlotsAndWithout(t, 3, func(c *riffle.Comm, method riffle.Method) error {
			ids := make([]int64, 2*shared)
			for i := range ids {
				ids[i] = int64(c.Rank()*shared + i)
			}
			g := Must(gs.New(c, ids, method))
			for round := range 120 {
				fields, want := make([][]int64, 1+round%2*2), make([][]int64, 3)
				for f := range fields {
					for _, id := range ids {
						v := id*1000 + int64(3*round+f)
						fields[f], want[f] = append(fields[f], v), append(want[f], v*[]int64{1, 2, 2, 1}[int(id)/shared])
					}
				}
				dawdle(c, round)
				Check(gs.Apply(g, riffle.Sum, fields...))
				Check(Equal("the fields", slices.Concat(fields...), slices.Concat(want...)))
			}
			return nil
		})
	}
}

func TestReproducibleIgnoresThePartition(t *testing.T) {
	const entries = 900
	random := rand.New(rand.NewPCG(3, 4))
	ids, values := make([]int64, entries), make([]complex128, entries)
	for i := range ids {
		ids[i], values[i] = random.Int64N(1+random.Int64N(300)), complex(random.NormFloat64(), random.NormFloat64())
	}
	for _, op := range []riffle.Op{riffle.Sum, riffle.Product} {
		var want []complex128
		for _, ranks := range []int{1, 2, 7} {
			order, got := random.Perm(entries), make([]complex128, entries)
			Each(t, ranks, func(c *riffle.Comm) error {
				mine := order[entries*c.Rank()/ranks : entries*(c.Rank()+1)/ranks]
				own, u := make([]int64, len(mine)), make([]complex128, len(mine))
				for i, at := range mine {
					own[i], u[i] = ids[at], values[at]
				}
				Check(gs.Apply(Must(gs.New(c, own, gs.Reproducible())), op, u))
				for i, at := range mine {
					got[at] = u[i]
				}
				return nil
			})
			if want == nil {
				want = got
			} else if err := Equal("the result", got, want); err != nil {
				t.Errorf("%v on %d ranks: %v", op, ranks, err)
			}
		}
	}
}
