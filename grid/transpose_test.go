package grid_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

func TestMain(m *testing.M) {
	Programs{"property": func(c *riffle.Comm) error {
		for seed := range 40 {
			if err := checkSeed(c, uint64(seed)); err != nil {
				return err
			}
		}
		return checkLarge(c)
	}, "allocations": repeatWithoutAllocating, "square": transposeSquare, "halos": haloProgram, "in place": inPlaceProgram}.Serve()
	m.Run()
}

// numbers is the oracle: the row-major global number of each point of a box, in a memory order.
// It shares no code with the package.
func numbers(shape []int, box grid.Box, order []int) []int {
	out := []int{0}
	for _, axis := range order {
		step := 1
		for _, n := range shape[axis+1:] {
			step *= n
		}
		var next []int
		for _, base := range out {
			for i := range box.Size[axis] {
				next = append(next, base+(box.Start[axis]+i)*step)
			}
		}
		out = next
	}
	return out
}

func values[T any](l *grid.Layout, field int, value func(int) T) []T {
	var out []T
	for _, g := range numbers(l.Shape(), l.Box(), l.Order()) {
		out = append(out, value(int(uint32(g+1+field*7777777)*2654435761>>8)))
	}
	return out
}

// checkTranspose runs one plan forward and in reverse on two sets of buffers, each shared or not as choose says.
func checkTranspose[T comparable](to, from *grid.Layout, fields int, choose func() bool, value func(int) T, options ...riffle.Option) error {
	t, guard := Must(grid.NewTranspose[T](to, from, options...)), value(-1)
	for round := range 2 {
		var all, want [][]T
		// Each field is a subslice between two guards.
		fresh := func(l *grid.Layout, fill bool) (parts [][]T) {
			for field := range fields {
				right := slices.Concat([]T{guard}, values(l, round*fields+field, value), []T{guard})
				buf := Buffer[T](l.Comm(), len(right), choose())
				if buf[0], buf[len(buf)-1] = guard, guard; fill {
					copy(buf, right)
				}
				parts, all, want = append(parts, buf[1:]), append(all, buf), append(want, right)
			}
			return parts
		}
		src, dst, back := fresh(from, true), fresh(to, false), fresh(from, false)
		if fields == 1 {
			Check(cmp.Or(t.Forward(dst[0], src[0]), t.Reverse(back[0], dst[0])))
		} else {
			Check(cmp.Or(t.ForwardAll(dst, src), t.ReverseAll(back, dst)))
		}
		for i := range all {
			if err := Equal([]string{"source", "forward", "reverse"}[i/fields], all[i], want[i]); err != nil {
				return err
			}
		}
	}
	return t.Close()
}

// cutBoxes cuts a box into n, some of them empty, at random.
func cutBoxes(random *rand.Rand, box grid.Box, n int) []grid.Box {
	if n == 1 {
		return []grid.Box{box}
	}
	axis, left := random.IntN(len(box.Size)), 1+random.IntN(n-1)
	low := grid.Box{Start: box.Start, Size: slices.Clone(box.Size)}
	high := grid.Box{Start: slices.Clone(box.Start), Size: slices.Clone(box.Size)}
	low.Size[axis] = random.IntN(box.Size[axis] + 1)
	high.Start[axis] += low.Size[axis]
	high.Size[axis] -= low.Size[axis]
	return append(cutBoxes(random, low, left), cutBoxes(random, high, n-left)...)
}

func drawLayout(c *riffle.Comm, random *rand.Rand, shape []int, options ...grid.Option) *grid.Layout {
	options = append(options, grid.Order(random.Perm(len(shape))...))
	whole := grid.Whole(random.Perm(len(shape))[:random.IntN(len(shape)+1)]...)
	switch random.IntN(3) {
	case 0:
		boxes := cutBoxes(random, grid.Box{Start: make([]int, len(shape)), Size: shape}, c.Size())
		return Must(grid.FromBox(c, shape, boxes[random.Perm(c.Size())[c.Rank()]], options...))
	case 1:
		return Must(drawLayout(c, random, shape).Pencil(random.IntN(len(shape)), options...))
	default:
		return Must(grid.New(c, shape, append(options, whole)...))
	}
}

func checkSeed(c *riffle.Comm, seed uint64) error {
	random, own := rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, uint64(c.Rank())+1))
	shape := make([]int, 1+random.IntN(5))
	longest := []int{1: 50000, 400, 60, 22, 12}[len(shape)] / (1 + random.IntN(2)*3)
	for axis := range shape {
		if shape[axis] = 2 + random.IntN(longest); random.IntN(8) == 0 {
			shape[axis] = min(random.IntN(4), 1)
		}
	}
	to, from, fields := drawLayout(c, random, shape), drawLayout(c, random, shape), 1+random.IntN(2)*2
	sharing, options := random.IntN(3), Options(random)
	choose := func() bool { return own.IntN(8) >= sharing*4 }
	var err error
	switch random.IntN(7) {
	case 0:
		err = checkTranspose(to, from, fields, choose, func(v int) byte { return byte(v) }, options...)
	case 1:
		err = checkTranspose(to, from, fields, choose, func(v int) int16 { return int16(v) }, options...)
	case 2:
		err = checkTranspose(to, from, fields, choose, func(v int) [3]byte { return [3]byte{byte(v), byte(v >> 8), byte(v >> 16)} }, options...)
	case 3:
		err = checkTranspose(to, from, fields, choose, func(v int) float32 { return float32(v) }, options...)
	case 4:
		err = checkTranspose(to, from, fields, choose, asFloat, options...)
	case 5:
		err = checkTranspose(to, from, fields, choose, func(v int) complex128 { return complex(float64(v), -float64(v)) }, options...)
	default:
		err = checkTranspose(to, from, fields, choose, func(v int) [3]int { return [3]int{v, -v, v * v} }, options...)
	}
	if err = cmp.Or(err, checkPoints(to), checkGather(from, int(seed)%c.Size())); err != nil {
		return fmt.Errorf("seed %d, shape %v: %w", seed, shape, err)
	}
	return nil
}

func asFloat(v int) float64 { return float64(v) }

// checkPoints compares the iterator and Index with the oracle.
func checkPoints(l *grid.Layout) error {
	var got []int
	shape := l.Shape()
	for at, index := range l.Points() {
		if at != len(got) || l.Index(index...) != at {
			return fmt.Errorf("point %d, %v, has offset %d and Index %d", len(got), index, at, l.Index(index...))
		}
		g := 0
		for axis, i := range index {
			g = g*shape[axis] + i
		}
		got = append(got, g)
	}
	return Equal("Points", got, numbers(shape, l.Box(), l.Order()))
}

func checkGather(l *grid.Layout, root int) error {
	var global, want []int
	if l.Comm().Rank() == root {
		global = make([]int, grid.Box{Size: l.Shape()}.Len())
		for g := range global {
			want = append(want, g)
		}
	}
	local, scattered := numbers(l.Shape(), l.Box(), l.Order()), make([]int, l.Len())
	Check(cmp.Or(grid.Gather(l, global, local, root), grid.Scatter(l, scattered, want, root)))
	return cmp.Or(Equal("gathered", global, want), Equal("scattered", scattered, local))
}

func TestAgainstSerialOracle(t *testing.T) {
	seeds := 400
	if testing.Short() {
		seeds = 64
	}
	for seed := range seeds {
		ranks, topology := 1+seed%16, Topologies[seed/16%len(Topologies)]
		if seed >= 192 {
			ranks = 2 + seed%3
		}
		if err := topology.Run(t.Context(), ranks, func(c *riffle.Comm) error { return checkSeed(c, uint64(seed)) }); err != nil {
			t.Fatalf("%d ranks, %v: %v", ranks, topology, err)
		}
	}
}

// checkPencils goes from pencils of the last axis to those of each axis, itself included.
func checkPencils[T comparable](c *riffle.Comm, shape []int, value func(int) T) error {
	from := Must(grid.New(c, shape, grid.Whole(len(shape)-1)))
	for axis := range shape {
		var order []int
		for i := range shape {
			order = append(order, (axis+1+i)%len(shape))
		}
		// The first round is on ordinary slices, and the second on shared memory.
		buffers := 0
		choose := func() bool { buffers++; return buffers > 3 }
		if err := checkTranspose(Must(from.Pencil(axis, grid.Order(order...))), from, 1, choose, value); err != nil {
			return fmt.Errorf("to axis %d: %w", axis, err)
		}
	}
	return nil
}

func TestNamedCases(t *testing.T) {
	for _, k := range []struct {
		shape []int
		ranks int
	}{{[]int{16, 21, 41}, 6}, {[]int{98, 1}, 2}, {[]int{8, 8, 1}, 4}, {[]int{3, 3}, 5}, {[]int{3}, 5}, {[]int{4, 0, 3}, 3}} {
		t.Run(fmt.Sprint(k), func(t *testing.T) {
			Each(t, k.ranks, func(c *riffle.Comm) error { return checkPencils(c, k.shape, asFloat) })
		})
	}
}

func TestEqualLayouts(t *testing.T) {
	Each(t, 5, func(c *riffle.Comm) error {
		l := Must(grid.New(c, []int{3}))
		return checkTranspose(l, l, 2, func() bool { return false }, asFloat)
	})
}

// checkLarge is large enough for many tiles, huge pages and streaming stores.
func checkLarge(c *riffle.Comm) error {
	return checkPencils(c, []int{150 * c.Size(), 1401}, func(v int) [5]float64 { return [5]float64{0: float64(v), 4: -float64(v)} })
}

func TestLargeArray(t *testing.T) {
	if !testing.Short() {
		Each(t, 2, checkLarge)
	} else if err := Topologies[1].Run(t.Context(), 2, checkLarge); err != nil {
		t.Error(err)
	}
}

func TestOddElements(t *testing.T) {
	Each(t, 2, func(c *riffle.Comm) error {
		return cmp.Or(checkPencils(c, []int{3, 2}, func(int) struct{} { return struct{}{} }),
			checkWide(c))
	})
}

// checkWide has elements that are wider than a chunk.
func checkWide(c *riffle.Comm) error {
	from, to := Must(grid.New(c, []int{2, 3}, grid.Whole(1))), Must(grid.New(c, []int{2, 3}, grid.Whole(0), grid.Order(1, 0)))
	src, dst := make([][40000]int, from.Len()), make([][40000]int, to.Len())
	for at, p := range from.Points() {
		src[at][39999] = 10*p[0] + p[1]
	}
	Check(Must(grid.NewTranspose[[40000]int](to, from)).Forward(dst, src))
	for at, p := range to.Points() {
		if dst[at][39999] != 10*p[0]+p[1] {
			return fmt.Errorf("point %v is %d", p, dst[at][39999])
		}
	}
	return nil
}

func TestUnderMPI(t *testing.T) {
	UnderMPI(t, 4, "property")
	UnderMPI(t, 2, "allocations")
}

func repeatWithoutAllocating(c *riffle.Comm) error {
	for _, n := range []int{4, 64} {
		from := Must(grid.New(c, []int{n, n, n}, grid.Whole(1, 2)))
		to := Must(from.Pencil(0, grid.Order(1, 2, 0)))
		t := Must(grid.NewTranspose[float64](to, from))
		for _, shared := range []bool{false, true} {
			src, dst := Buffer[float64](c, from.Len(), shared), Buffer[float64](c, to.Len(), shared)
			Check(NoAllocations(c, func() error {
				return cmp.Or(t.Forward(dst, src), Must(t.StartReverse(src, dst)).Wait())
			}))
		}
	}
	return nil
}

func TestRepeatingAllocatesNothing(t *testing.T) { Each(t, 3, repeatWithoutAllocating) }
