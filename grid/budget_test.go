package grid_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/mem"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

// heap returns, on rank 0, the bytes that all ranks keep. Goroutine ranks have their shared memory there too.
func heap(c *riffle.Comm) int {
	var stats runtime.MemStats
	if Check(c.Barrier()); c.Rank() == 0 {
		runtime.GC()
		runtime.ReadMemStats(&stats)
	}
	Check(c.Barrier())
	return int(stats.HeapAlloc)
}

// reckon returns an error unless the plan's own count of its memory is within the bound.
func reckon[T any](plan *grid.InPlace[T], to, from *grid.Layout) (need, block int, err error) {
	need, block, err = plan.Need(to, from)
	if bound := max(plan.Len()*mem.Sizeof[T]()/10, usualBound); need > bound {
		err = fmt.Errorf("the plan reckons with %d bytes, want at most %d", need, bound)
	}
	return need, block, err
}

// checkBound runs a plan both ways. Each rank's count must be within its bound, and the heap must grow by no more than their sum.
func checkBound[T comparable](t *testing.T, to, from *grid.Layout, value func(int) T, options ...riffle.Option) error {
	c, shape := from.Comm(), from.Shape()
	valueAt := func(index []int) T {
		n := 0
		for axis, i := range index {
			n = n*shape[axis] + i
		}
		return value(n)
	}
	data := make([]T, max(to.Len(), from.Len()))
	for at, p := range from.Points() {
		data[at] = valueAt(p)
	}
	before := heap(c)
	plan := Must(grid.NewInPlace[T](to, from, options...))
	Check(cmp.Or(plan.Forward(data), plan.Reverse(data), plan.Forward(data)))
	used := heap(c) - before
	need, block, err := reckon(plan, to, from)
	Check(err)
	// The padding that aligns the block is never touched.
	sums := []int{need, mem.Alignment(block)}
	if Check(riffle.AllReduce(c, sums, riffle.Sum)); c.Rank() == 0 {
		used -= sums[1]
		t.Logf("%v on %d ranks %v, lean %t: %d bytes a rank, reckoned %d", shape, c.Size(), options, plan.IsLean(), used/c.Size(), sums[0]/c.Size())
		if used > sums[0] {
			return fmt.Errorf("%v: the ranks keep %d bytes, but reckon with %d", shape, used, sums[0])
		}
	}
	for at, p := range to.Points() {
		if data[at] != valueAt(p) {
			return fmt.Errorf("%v: point %v is wrong", shape, p)
		}
	}
	return plan.Close()
}

// unevenSlabs gives rank 0 a thick slab, and the others thin ones of several sizes.
func unevenSlabs(c *riffle.Comm, axis, thick int, order ...int) *grid.Layout {
	start := func(rank int) int { return min(rank, 1)*thick + rank + rank*rank%7/4 + rank/3 }
	shape := slices.Repeat([]int{start(c.Size())}, 2)
	box := grid.Box{Start: []int{0, 0}, Size: slices.Clone(shape)}
	box.Start[axis], box.Size[axis] = start(c.Rank()), start(c.Rank()+1)-start(c.Rank())
	return Must(grid.FromBox(c, shape, box, grid.Order(order...)))
}

func TestInPlaceKeepsItsBound(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs arrays of over 4 MiB a rank")
	}
	matrix := func(shape ...int) func(*riffle.Comm) error {
		return func(c *riffle.Comm) error {
			to, from := rowsAndColumns(c, shape...)
			return checkBound(t, to, from, asFloat)
		}
	}
	// Rank 0 has the slice for which the bound is tightest, and so all ranks take the most rounds.
	uneven := func(options ...riffle.Option) func(*riffle.Comm) error {
		return func(c *riffle.Comm) error {
			return checkBound(t, unevenSlabs(c, 1, 2150, 1, 0), unevenSlabs(c, 0, 2150, 0, 1), asFloat, options...)
		}
	}
	type trial struct {
		topology, ranks int
		run             func(*riffle.Comm) error
	}
	trials := []trial{
		{0, 3, matrix(1499, 1511)}, {3, 3, matrix(3, 700001)}, {2, 40, matrix(1499, 1511)},
		{0, 8, uneven()}, {3, 16, uneven()}, {2, 100, uneven()}, {0, 256, uneven()}, {0, 48, uneven(riffle.PutSignal)},
		{1, 3, func(c *riffle.Comm) error {
			to, from := rowsAndColumns(c, 3, 4)
			return checkBound(t, to, from, func(v int) [3 << 16]int { return [3 << 16]int{v, 3<<16 - 1: v} })
		}},
		{0, 2, func(c *riffle.Comm) error {
			from := Must(grid.New(c, []int{300000, 4}, grid.Whole(0)))
			return checkBound(t, Must(from.Pencil(1, grid.Ghosts(0, 8))), from, asFloat)
		}},
	}
	if os.Getenv("RIFFLE_TEST_HUGE") != "" {
		trials = append(trials, trial{0, 4, matrix(8191, 8209)}, trial{2, 16, matrix(8191, 8209)}, trial{0, 64, matrix(18301, 18307)})
	}
	for _, k := range trials {
		if err := Topologies[k.topology].Run(t.Context(), k.ranks, k.run); err != nil {
			t.Errorf("%d ranks, %v: %v", k.ranks, Topologies[k.topology], err)
		}
	}
}

// Planning needs no array, so these are full-sized.
func TestInPlaceReckonsWithinItsBound(t *testing.T) {
	eachSeed(t, func(c *riffle.Comm, seed uint64) error {
		if seed >= 64 {
			return nil
		}
		random := rand.New(rand.NewPCG(seed, 5))
		shape := []int{100 + random.IntN(500), 100 + random.IntN(500), 100 + random.IntN(500)}
		draw := func() *grid.Layout {
			if seed%2 == 0 {
				return staggeredPencils(c, random, shape)
			}
			return drawLayout(c, random, shape, drawStencil(random, len(shape), 40*random.IntN(2)).options()...)
		}
		to, from := draw(), draw()
		_, _, err := reckon(Must(grid.NewInPlace[float64](to, from)), to, from)
		return err
	})
}

// Rank 0 has the slice for which the bound is tightest, and so many peers that it fits only with smaller messages.
func TestInPlaceShrinksMessagesToFit(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs a thousand ranks")
	}
	const ranks = 1050
	Check(Topologies[3].Run(t.Context(), ranks, func(c *riffle.Comm) error {
		from := Must(grid.New(c, []int{712, ranks, 7}, grid.Whole(0, 1, 2)))
		to := Must(grid.New(c, from.Shape(), grid.Whole(0, 2), grid.Order(2, 1, 0)))
		_, _, err := reckon(Must(grid.NewInPlace[float64](to, from)), to, from)
		return err
	}))
}

// staggeredPencils cuts all axes but one at random, so that the cuts of one strip do not meet those of the next.
func staggeredPencils(c *riffle.Comm, random *rand.Rand, shape []int) *grid.Layout {
	whole := random.IntN(len(shape))
	others := slices.Delete(slices.Clone(shape), whole, whole+1)
	box := cutBoxes(random, grid.Box{Start: make([]int, len(others)), Size: others}, c.Size())[c.Rank()]
	box = grid.Box{Start: slices.Insert(slices.Clone(box.Start), whole, 0), Size: slices.Insert(slices.Clone(box.Size), whole, shape[whole])}
	return Must(grid.FromBox(c, shape, box, grid.Order(random.Perm(len(shape))...)))
}

func TestInPlaceStaggeredPencils(t *testing.T) {
	eachSeed(t, func(c *riffle.Comm, seed uint64) error {
		random := rand.New(rand.NewPCG(seed, 4))
		draw := func(least, spread int) (to, from *grid.Layout) {
			shape := []int{least + random.IntN(spread), least + random.IntN(spread), least + random.IntN(spread)}
			return staggeredPencils(c, random, shape), staggeredPencils(c, random, shape)
		}
		// No bound, however small, has them refused.
		to, from := draw(5, 20)
		Check(checkInPlaceWithin(grid.Limits{Scale: 1 << 10, Bound: 1}, to, from, asFloat))
		if seed != 6 && seed != 27 || testing.Short() {
			return nil
		}
		to, from = draw(200, 20)
		return checkBound(t, to, from, asFloat)
	})
}
