package grid_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

// stencil is the oracle's own account of a layout's ghosts.
type stencil struct {
	below, above, periodic []int
	facesOnly              bool
}

func (s stencil) options() []grid.Option {
	options := []grid.Option{grid.GhostSides(s.below, s.above), grid.Periodic(s.periodic...)}
	if s.facesOnly {
		options = append(options, grid.FacesOnly())
	}
	return options
}

func drawStencil(random *rand.Rand, axes, widest int) (s stencil) {
	for axis := range axes {
		s.below, s.above = append(s.below, random.IntN(widest+1)), append(s.above, random.IntN(widest+1))
		if random.IntN(2) == 0 {
			s.above[axis] = s.below[axis]
		}
		if random.IntN(3) > 0 {
			s.periodic = append(s.periodic, axis)
		}
	}
	s.facesOnly = random.IntN(2) == 0
	return s
}

// A cell is one element of a rank's slice.
type cell struct {
	point   int // the row-major number of the point that it is or stands for
	outside int // on how many axes it is outside the box
	idle    bool
}

func (s stencil) cells(l *grid.Layout, rank int) []cell {
	shape, box := l.Shape(), l.BoxOf(rank)
	if box.Len() == 0 {
		return nil
	}
	cells := []cell{{}}
	for _, axis := range l.Order() {
		var next []cell
		n, step := shape[axis], grid.Box{Size: shape[axis+1:]}.Len()
		for _, c := range cells {
			for i := -s.below[axis]; i < box.Size[axis]+s.above[axis]; i++ {
				c, index := c, box.Start[axis]+i
				if i < 0 || i >= box.Size[axis] {
					c.outside++
				}
				c.point += (index%n + n) % n * step
				c.idle = c.idle || s.facesOnly && c.outside > 1 || (index < 0 || index >= n) && !slices.Contains(s.periodic, axis)
				next = append(next, c)
			}
		}
		cells = next
	}
	return cells
}

// checkHalo accumulates into fields whose cells all differ, and then updates them.
func checkHalo[T uint8 | int16 | float32 | float64](l *grid.Layout, s stencil, fields int, shared bool, options ...riffle.Option) error {
	c := l.Comm()
	initial := func(field, rank, at int) T { return T(uint8((at*31 + rank*17 + field*101) % 251)) }
	own, halo := s.cells(l, c.Rank()), Must(grid.NewHalo[T](l, options...))
	data, sums := make([][]T, fields), make([][]T, fields)
	for field := range data {
		data[field], sums[field] = Buffer[T](c, l.Len(), shared), make([]T, grid.Box{Size: l.Shape()}.Len())
		for at := range own {
			data[field][at] = initial(field, c.Rank(), at)
		}
	}
	for rank := range c.Size() {
		for at, cell := range s.cells(l, rank) {
			for field := 0; field < fields && !cell.idle; field++ {
				sums[field][cell.point] += initial(field, rank, at)
			}
		}
	}
	check := func(what string, changed func(cell) bool) (err error) {
		for field := range data {
			want := make([]T, len(own))
			for at, cell := range own {
				if want[at] = initial(field, c.Rank(), at); changed(cell) {
					want[at] = sums[field][cell.point]
				}
			}
			err = cmp.Or(err, Equal(fmt.Sprint(what, " field ", field), data[field], want))
		}
		return err
	}
	Check(halo.Accumulate(data...))
	Check(check("accumulated", func(c cell) bool { return c.outside == 0 }))
	Check(Must(halo.StartUpdate(data...)).Wait())
	return cmp.Or(check("updated", func(c cell) bool { return !c.idle }), halo.Close())
}

func checkHaloSeed(c *riffle.Comm, seed uint64) error {
	random := rand.New(rand.NewPCG(seed, 1))
	shape := make([]int, 1+random.IntN(4))
	for axis := range shape {
		shape[axis] = 1 + random.IntN([]int{1: 40, 50, 16, 5}[len(shape)])
	}
	s := drawStencil(random, len(shape), []int{1: 50, 9, 3, 1}[len(shape)])
	check := []func(*grid.Layout, stencil, int, bool, ...riffle.Option) error{checkHalo[uint8], checkHalo[int16], checkHalo[float32], checkHalo[float64]}
	l := drawLayout(c, random, shape, s.options()...)
	if err := check[random.IntN(len(check))](l, s, 1+random.IntN(3), random.IntN(2) == 0, Options(random)...); err != nil {
		return fmt.Errorf("seed %d, shape %v, %+v: %w", seed, shape, s, err)
	}
	return nil
}

// eachSeed runs a check on 1 to 16 ranks, on every topology.
func eachSeed(t *testing.T, check func(*riffle.Comm, uint64) error) {
	seeds := 256
	if testing.Short() {
		seeds = 32
	}
	for seed := range seeds {
		ranks, topology := 1+seed%16, Topologies[(seed+seed/16)%len(Topologies)]
		if seed >= 64 {
			ranks = 1 + seed%5
		}
		if err := topology.Run(t.Context(), ranks, func(c *riffle.Comm) error { return check(c, uint64(seed)) }); err != nil {
			t.Fatalf("seed %d, %d ranks, %v: %v", seed, ranks, topology, err)
		}
	}
}

func TestHaloAgainstSerialOracle(t *testing.T) { eachSeed(t, checkHaloSeed) }

func TestHaloNamedCases(t *testing.T) {
	for _, k := range []struct{ shape, procs, widths []int }{
		{[]int{8, 6, 5}, []int{4, 2, 1}, []int{3, 1, 0}},
		{[]int{9}, []int{4}, []int{3}},
		{[]int{2, 3}, []int{1, 1}, []int{5, 7}},
	} {
		Each(t, grid.Box{Size: k.procs}.Len(), func(c *riffle.Comm) error {
			s := stencil{below: k.widths, above: k.widths, periodic: []int{0, 1, 2}[:len(k.shape)]}
			return checkHalo[float64](Must(grid.New(c, k.shape, append(s.options(), grid.Procs(k.procs...))...)), s, 2, false)
		})
	}
}

// checkLargeFaces has faces of several tiles and chunks, across the slowest axis and across the fastest.
func checkLargeFaces(c *riffle.Comm) error {
	s := stencil{below: []int{2, 0, 0}, above: []int{2, 0, 0}, periodic: []int{0}}
	for _, order := range []grid.Option{grid.Order(0, 1, 2), grid.Order(1, 2, 0)} {
		l := Must(grid.New(c, []int{4 * c.Size(), 150, 131}, append(s.options(), grid.Whole(1, 2), order)...))
		Check(checkHalo[float64](l, s, 1, false, riffle.Auto))
		Check(checkHalo[float64](l, s, 2, false, riffle.Auto, riffle.ScratchLimit(64<<10)))
	}
	return nil
}

func TestHaloWithLargeFaces(t *testing.T) {
	if testing.Short() {
		t.Skip("its oracle is slow")
	}
	Each(t, 2, checkLargeFaces)
}

func haloProgram(c *riffle.Comm) error {
	for seed := range 12 {
		Check(checkHaloSeed(c, uint64(seed)))
	}
	return nil
}

func TestHaloUnderMPI(t *testing.T) {
	if testing.Short() {
		t.Skip("the root package's tests run halos under MPI too")
	}
	UnderMPI(t, 2, "halos")
}

func TestHaloRepeatsWithoutAllocating(t *testing.T) {
	Each(t, 2, func(c *riffle.Comm) error {
		l := Must(grid.New(c, []int{12, 12, 12}, grid.Ghosts(1), grid.Periodic(0, 1, 2)))
		halo, u, v := Must(grid.NewHalo[float64](l)), make([]float64, l.Len()), make([]float64, l.Len())
		return NoAllocations(c, func() error { return cmp.Or(halo.Update(u, v), halo.Accumulate(u)) })
	})
}

// checkAllocates runs one rank, and fails if the call that it prepares allocates more than some bytes.
func checkAllocates(t *testing.T, most uint64, prepare func(*riffle.Comm) func() error) {
	t.Helper()
	Check(riffle.Run(t.Context(), 1, func(c *riffle.Comm) error {
		var before, after runtime.MemStats
		call := prepare(c)
		runtime.ReadMemStats(&before)
		err := call()
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > most {
			t.Errorf("it allocates %d bytes, want at most %d", used, most)
		}
		return err
	}))
}

// Each of the 26 boxes of ghosts fills a tile.
func TestAccumulateHasOneBufferForAllBoxes(t *testing.T) {
	checkAllocates(t, 2<<20, func(c *riffle.Comm) func() error {
		l := Must(grid.New(c, []int{32, 32, 32}, grid.Ghosts(32), grid.Periodic(0, 1, 2)))
		halo, u := Must(grid.NewHalo[float64](l, riffle.Auto)), make([]float64, l.Len())
		return func() error { return halo.Accumulate(u) }
	})
}

func TestHaloTuningIsRememberedByElementSize(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tuning.json")
	Check(riffle.Run(t.Context(), 1, func(c *riffle.Comm) error {
		l, tunings := Must(grid.New(c, []int{6, 6}, grid.Ghosts(1), grid.Periodic(0, 1))), Must(riffle.LoadTunings(c, path))
		options := []riffle.Option{riffle.Auto, riffle.TuneMethods, riffle.Remember(tunings)}
		Must(grid.NewHalo[float32](l, options...))
		Must(grid.NewHalo[complex128](l, options...))
		Must(grid.NewHalo[int32](l, options...))
		if tunings.Timed() != 2 {
			t.Errorf("%d plans were timed, want 2", tunings.Timed())
		}
		return nil
	}))
}

func TestHaloIsTunedWithinOneArray(t *testing.T) {
	const bytes = 32 << 20
	checkAllocates(t, bytes*3/2, func(c *riffle.Comm) func() error {
		l := Must(grid.New(c, []int{bytes / 8}, grid.Ghosts(1), grid.Periodic(0)))
		return func() error { return Must(grid.NewHalo[float64](l, riffle.Auto, riffle.TuneMethods)).Close() }
	})
	Each(t, 2, func(c *riffle.Comm) error {
		s := stencil{below: []int{1, 1}, above: []int{1, 1}, periodic: []int{0, 1}}
		return checkHalo[float64](Must(grid.New(c, []int{6, 7}, s.options()...)), s, 1, false, riffle.Auto, riffle.TuneKernels)
	})
}

// padded returns a slice in which each point has its number, and each ghost a filler.
func (s stencil) padded(l *grid.Layout, filler int) (data []int) {
	for _, c := range s.cells(l, l.Comm().Rank()) {
		if c.outside > 0 {
			c.point = filler
		}
		data = append(data, c.point)
	}
	return data
}

func TestPaddedTransposes(t *testing.T) {
	eachSeed(t, func(c *riffle.Comm, seed uint64) error {
		random := rand.New(rand.NewPCG(seed, 2))
		shape := []int{1 + random.IntN(20), 1 + random.IntN(20), 1 + random.IntN(20)}
		old, next := drawStencil(random, 3, 2), drawStencil(random, 3, 1)
		from, to := drawLayout(c, random, shape, old.options()...), drawLayout(c, random, shape, next.options()...)
		src, dst, scattered := old.padded(from, -1), slices.Repeat([]int{-2}, to.Len()), slices.Repeat([]int{-1}, from.Len())
		for at, index := range from.Points() {
			if point := (index[0]*shape[1]+index[1])*shape[2] + index[2]; src[at] != point || from.Index(index...) != at {
				return fmt.Errorf("%v has offset %d and Index %d", index, at, from.Index(index...))
			}
		}
		global := make([]int, grid.Box{Size: shape}.Len())
		Check(Must(grid.NewTranspose[int](to, from, Options(random)...)).Forward(dst, src))
		Check(cmp.Or(grid.Gather(to, global, dst, 0), grid.Scatter(from, scattered, global, 0)))
		return cmp.Or(Equal("transposed", dst, next.padded(to, -2)), Equal("scattered", scattered, src))
	})
}

// Updates send their faces at Start. They must leave chunks for an earlier call that the peer finishes first.
func TestStartedUpdatesDoNotStarveAnEarlierCall(t *testing.T) {
	const updates = 40
	Each(t, 2, func(c *riffle.Comm) error {
		l := Must(grid.New(c, []int{8, 16, 16}, grid.Whole(1, 2), grid.Ghosts(1), grid.Periodic(0)))
		on := func(n int) *grid.Layout {
			return Must(grid.FromBox(c, []int{1000}, grid.Box{Start: []int{0}, Size: []int{n}}))
		}
		to, from := on(1000*c.Rank()), on(1000-1000*c.Rank()) // one way, so that no chunk comes back in trade
		halo, transpose := Must(grid.NewHalo[int](l)), Must(grid.NewTranspose[int](to, from))
		started := Must(c.Split(0, 0))
		if c.Rank() == 1 {
			Check(started.Barrier())
		}
		requests := []riffle.Request{Must(transpose.StartForward(make([]int, to.Len()), make([]int, from.Len())))}
		if c.Rank() == 1 {
			Check(requests[0].Wait())
			requests = nil
		}
		var fields [][]int
		for i := range updates {
			fields = append(fields, slices.Repeat([]int{2*i + c.Rank()}, l.Len()))
			requests = append(requests, Must(halo.StartUpdate(fields[i])))
		}
		if c.Rank() == 0 {
			Check(started.Barrier())
		}
		for _, r := range requests {
			Check(r.Wait())
		}
		for i, u := range fields {
			Check(Equal("a ghost", u[l.Index(l.Box().Start[0]-1, 3, 3):][:1], []int{2*i + 1 - c.Rank()}))
		}
		return nil
	})
}
