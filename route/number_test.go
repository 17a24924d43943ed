package route_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/riffle-go/riffle"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/route"
)

func checkNumber[K route.Key](t *testing.T, keys []K, stride int) {
	t.Helper()
	all := slices.Collect(slices.Chunk(keys, stride))
	sorted := slices.CompactFunc(slices.SortedFunc(slices.Values(all), slices.Compare), func(a, b []K) bool { return slices.Compare(a, b) == 0 })
	want := make([]int64, len(all))
	for i, key := range all {
		place, _ := slices.BinarySearchFunc(sorted, key, slices.Compare)
		want[i] = int64(place)
	}
	for _, ranks := range []int{1, 2, 7, 19} {
		Each(t, ranks, func(c *riffle.Comm) error {
			cut := func(rank int) int { return len(all) * rank * rank / (ranks * ranks) }
			lo, hi := cut(c.Rank()), cut(c.Rank()+1)
			ids, total, err := route.Number(c, keys[lo*stride:hi*stride], stride)
			return cmp.Or(err, Equal("ids", ids, want[lo:hi]), Equal("the total", []int64{total}, []int64{int64(len(sorted))}))
		})
	}
}

func TestNumberIsTheSameOnAnyRanks(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	sparse, edges := make([]int64, 3000), make([]uint8, 4000)
	for i := range sparse {
		sparse[i] = (random.Int64N(2000) - 1000) << 53
	}
	for i := range edges {
		edges[i] = uint8(random.IntN(30))
	}
	reals, lopsided := make([]float32, 2000), make([]uint64, 3000)
	for i := range reals {
		reals[i] = float32(math.Round(8*random.NormFloat64()) / math.Round(random.NormFloat64()))
	}
	for i := range lopsided {
		lopsided[i] = random.Uint64() >> random.IntN(65)
	}
	checkNumber(t, reals, 1)
	checkNumber(t, reals, 2)
	checkNumber(t, lopsided, 1)
	checkNumber(t, sparse, 1)
	checkNumber(t, edges, 2)
	checkNumber(t, make([]int, 100), 1)
	checkNumber(t, []int{}, 3)
	checkNumber(t, []float64{math.NaN(), 0, math.Inf(-1), math.Copysign(0, -1), math.NaN(), 2.5}, 1)
}

func TestChosenBlocksCoverTheNumbers(t *testing.T) {
	for i := range 40 * 12 * 6 {
		total, ranks, minSize := int64(i%40), 1+i/40%12, int64(i/480*3)
		b, next := route.ChooseBlocks(total, ranks, minSize), int64(0)
		for rank := range ranks {
			start, end := b.Range(rank)
			if start != next || end > start && (b.Owner(start) != rank || b.Owner(end-1) != rank) || end < total && end > start && end-start < minSize {
				t.Fatalf("%+v on %d ranks gives rank %d %d to %d", b, ranks, rank, start, end)
			}
			next = end
		}
		if next != total {
			t.Fatalf("%+v on %d ranks covers %d", b, ranks, next)
		}
	}
	if got, want := route.ChooseBlocks(1000, 8, 250), (route.Blocks{Total: 1000, Size: 250, RankStep: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAskingTheOwner(t *testing.T) {
	for _, blocks := range []route.Blocks{{Total: 25, Size: 10, RankStep: 2}, {Total: 5 << 40, Size: 1 << 40, RankStep: 1}} {
		Each(t, 5, func(c *riffle.Comm) error {
			numbers := []int64{blocks.Total - 2, int64(c.Rank()), 13, 13}
			r := Must(route.FromGlobal(c, numbers, blocks))
			start, end := blocks.Range(c.Rank())
			if int64(r.Len()) != end-start {
				return fmt.Errorf("Len is %d for the block from %d to %d", r.Len(), start, end)
			}
			if blocks.Total > 100 {
				return nil
			}
			squares, got := make([]int64, r.Len()), make([]int64, len(numbers))
			for slot := range squares {
				g := int64(c.Rank()/2*10 + slot)
				squares[slot] = g * g
			}
			return cmp.Or(route.Reverse(r, got, squares, 1), Equal("answers", got, []int64{23 * 23, numbers[1] * numbers[1], 169, 169}))
		})
	}
}
