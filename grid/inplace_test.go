package grid_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

const usualBound = 4 << 20

// bothWays are the limits for the direct passages and for the lean ones.
func bothWays(scale int) []grid.Limits {
	return []grid.Limits{{Scale: scale}, {Scale: scale, Lean: true}}
}

func checkInPlace[T comparable](scale int, to, from *grid.Layout, value func(int) T, options ...riffle.Option) error {
	for _, limits := range bothWays(scale) {
		if err := checkInPlaceWithin(limits, to, from, value, options...); err != nil {
			return fmt.Errorf("%+v: %w", limits, err)
		}
	}
	return nil
}

// checkInPlaceWithin goes there and back twice, in a slice that lies between two guards.
func checkInPlaceWithin[T comparable](limits grid.Limits, to, from *grid.Layout, value func(int) T, options ...riffle.Option) error {
	plan, err := grid.NewInPlaceWithin[T](limits, to, from, options...)
	if err != nil {
		return err
	}
	if plan.Len() != max(to.Len(), from.Len()) {
		return fmt.Errorf("Len is %d, for layouts of %d and %d", plan.Len(), to.Len(), from.Len())
	}
	for round := range 2 {
		all := Buffer[T](from.Comm(), plan.Len()+2, round == 0)
		data, guard := all[1:], value(-1)
		all[0], data[plan.Len()] = guard, guard
		held := func(l *grid.Layout) (got []T) {
			for at := range l.Points() {
				got = append(got, data[at])
			}
			return got
		}
		want, i := values(from, round, value), 0
		for at := range from.Points() {
			data[at], i = want[i], i+1
		}
		Check(plan.Forward(data))
		Check(Equal("forward", held(to), values(to, round, value)))
		Check(plan.Reverse(data))
		Check(cmp.Or(Equal("reverse", held(from), want), Equal("guards", []T{all[0], data[plan.Len()]}, []T{guard, guard})))
	}
	return plan.Close()
}

func checkInPlaceSeed(c *riffle.Comm, seed uint64) error {
	random := rand.New(rand.NewPCG(seed, 3))
	shape := make([]int, 1+random.IntN(4))
	for axis := range shape {
		shape[axis] = random.IntN([]int{1: 9000, 150, 30, 14}[len(shape)])
	}
	draw := func() *grid.Layout {
		return drawLayout(c, random, shape, drawStencil(random, len(shape), random.IntN(4)/3).options()...)
	}
	to, from, scale, options := draw(), draw(), 256<<random.IntN(9), Options(random)
	switch random.IntN(5) {
	case 0:
		return checkInPlace(8*scale, to, from, func(v int) [9]int { return [9]int{v, 4: -v, 8: v * v} }, options...)
	case 1, 2:
		return checkInPlace(scale, to, from, asFloat, options...)
	default:
		return checkInPlace(scale, to, from, func(v int) [3]byte { return [3]byte{byte(v), byte(v >> 8), byte(v >> 16)} }, options...)
	}
}

func TestInPlaceAgainstSerialOracle(t *testing.T) { eachSeed(t, checkInPlaceSeed) }

// rowsAndColumns returns the layouts of a matrix, or of a matrix of tuples.
func rowsAndColumns(c *riffle.Comm, shape ...int) (columns, rows *grid.Layout) {
	n := len(shape)
	return Must(grid.New(c, shape, grid.Whole([]int{0, 2}[:n-1]...), grid.Order([]int{1, 0, 2}[:n]...))),
		Must(grid.New(c, shape, grid.Whole([]int{1, 2}[:n-1]...)))
}

func TestInPlaceNamedCases(t *testing.T) {
	step := 1
	if testing.Short() {
		step = 5
	}
	for ranks := 1; ranks <= 32; ranks += step {
		err := Topologies[ranks%len(Topologies)].Run(t.Context(), ranks, func(c *riffle.Comm) error {
			to, from := rowsAndColumns(c, 28, 22, 3)
			return cmp.Or(checkInPlace(usualBound, to, from, asFloat), checkInPlace(16<<10/ranks, to, from, asFloat))
		})
		if err != nil {
			t.Errorf("28x22x3 on %d ranks: %v", ranks, err)
		}
	}
	Each(t, 4, func(c *riffle.Comm) error {
		to, from := rowsAndColumns(c, 9, 9)
		// The caller's own slabs: 3, 3, 3 and 0 rows.
		ceiling := Must(grid.FromBox(c, []int{9, 9}, grid.Box{Start: []int{3 * c.Rank(), 0}, Size: []int{min(3, 9-3*c.Rank()), 9}}))
		return cmp.Or(checkInPlace(64, to, from, asFloat), checkInPlace(64, to, ceiling, asFloat),
			checkInPlace(64, to, from, func(int) struct{} { return struct{}{} }))
	})
}

// Long runs are listed as they lie, with no regrouping.
func checkLongRuns(c *riffle.Comm, options ...riffle.Option) error {
	to, from := rowsAndColumns(c, 7, 6007)
	return checkInPlace(48<<10, to, from, asFloat, options...)
}

func inPlaceProgram(c *riffle.Comm) error {
	for _, method := range riffle.Methods() {
		Check(checkLongRuns(c, method))
	}
	return nil
}

func TestInPlaceRoundsWithEveryMethod(t *testing.T) {
	if testing.Short() {
		Each(t, 3, func(c *riffle.Comm) error { return checkLongRuns(c) })
		return
	}
	Each(t, 3, inPlaceProgram)
	UnderMPI(t, 2, "in place")
}

func TestInPlaceRepeatsWithoutAllocating(t *testing.T) {
	Each(t, 2, func(c *riffle.Comm) error {
		to, from := rowsAndColumns(c, 40, 50)
		for _, limits := range bothWays(8 << 10) {
			plan := Must(grid.NewInPlaceWithin[float64](limits, to, from))
			data := make([]float64, plan.Len())
			Check(NoAllocations(c, func() error { return cmp.Or(plan.Forward(data), plan.Reverse(data)) }))
		}
		return nil
	})
}
