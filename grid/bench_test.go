package grid_test

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/mem"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

// corner is a transpose from row-major slabs of axis 0 to slabs of axis 1 in some order or, if it has ghosts,
// a halo that is periodic on every axis. The default is 2 ranks, and items of 8 bytes.
type corner struct {
	shape, order []int
	bytes, ranks int
	split        int  // the axis that the first layout splits
	bricks       bool // the first layout splits every axis, and the second all but the fastest
	ghosts       int
	edges, sum   bool // with edges and corners; Accumulate
}

var corners = []corner{
	{shape: []int{160, 160, 160}, order: []int{1, 2, 0}},
	{shape: []int{157, 163, 167}, order: []int{1, 2, 0}},
	{shape: []int{157, 163, 167}, order: []int{2, 1, 0}},
	{shape: []int{157, 163, 167}, order: []int{1, 0, 2}},
	{shape: []int{53, 47, 59}, order: []int{2, 0, 1}},
	{shape: []int{2999, 3001}, order: []int{1, 0}, bytes: 4},
	{shape: []int{44, 45, 46, 47}, order: []int{3, 1, 0, 2}},
	{shape: []int{24, 22, 20, 15, 26}, order: []int{3, 1, 4, 0, 2}},
	{shape: []int{12, 10, 9000, 3, 2}, order: []int{4, 3, 1, 0, 2}, bytes: 4},

	{shape: []int{6000, 6000}, order: []int{1, 0}, bytes: 1},
	{shape: []int{4096, 4096}, order: []int{1, 0}, bytes: 1},
	{shape: []int{701, 997}, order: []int{1, 0}, bytes: 1},
	{shape: []int{256, 256, 256}, order: []int{1, 2, 0}, bytes: 2},
	{shape: []int{1001, 1499}, order: []int{1, 0}, bytes: 2},
	{shape: []int{3000, 3000}, order: []int{1, 0}, bytes: 3},
	{shape: []int{1700, 1700}, order: []int{1, 0}, bytes: 12},
	{shape: []int{64, 64, 64}, order: []int{1, 2, 0}, bytes: 12},
	{shape: []int{128, 128, 128}, order: []int{1, 2, 0}, bytes: 24},
	{shape: []int{301, 499}, order: []int{1, 0}, bytes: 24},

	{shape: []int{4, 1000000}, order: []int{1, 0}},
	{shape: []int{1000000, 4}, order: []int{1, 0}},
	{shape: []int{6, 300000}, order: []int{1, 0}, bytes: 4},
	{shape: []int{1500, 1500, 3}, order: []int{2, 0, 1}, bytes: 4},
	{shape: []int{3000, 3000, 3}, order: []int{2, 0, 1}, bytes: 1},
	{shape: []int{3, 3000, 3000}, order: []int{1, 2, 0}, bytes: 1, split: 1},
	{shape: []int{1400, 2, 1400}, order: []int{2, 1, 0}},
	{shape: []int{4, 2, 3, 300000}, order: []int{0, 1, 3, 2}, bytes: 4},

	{shape: []int{160, 160, 160}, order: []int{1, 2, 0}, ranks: 1},
	{shape: []int{160, 160, 160}, order: []int{1, 2, 0}, ranks: 3},
	{shape: []int{160, 160, 160}, order: []int{1, 2, 0}, ranks: 8},
	{shape: []int{160, 160, 160}, order: []int{1, 2, 0}, ranks: 64},
	{shape: []int{160, 160, 160}, order: []int{1, 2, 0}, ranks: 8, bricks: true},
	{shape: []int{160, 160, 160}, order: []int{1, 2, 0}, ranks: 64, bricks: true},

	{shape: []int{128, 128, 128}, ghosts: 2},
	{shape: []int{128, 128, 128}, ghosts: 2, edges: true},
	{shape: []int{128, 128, 128}, ghosts: 2, edges: true, split: 2},
	{shape: []int{128, 128, 128}, ghosts: 2, edges: true, bytes: 1},
	{shape: []int{128, 128, 128}, ghosts: 2, edges: true, sum: true},
	{shape: []int{128, 128, 128}, ghosts: 2, edges: true, sum: true, split: 2},
	{shape: []int{128, 128, 128}, ghosts: 2, edges: true, ranks: 8, bricks: true},
	{shape: []int{128, 128, 128}, ghosts: 2, edges: true, ranks: 64, bricks: true},
	{shape: []int{31, 37, 41}, ghosts: 1, edges: true},
	{shape: []int{31, 37, 41}, ghosts: 1, edges: true, sum: true},
}

func (k corner) String() string {
	join := func(s []int, by string) string { return strings.ReplaceAll(strings.Trim(fmt.Sprint(s), "[]"), " ", by) }
	name := join(k.shape, "x")
	for _, trait := range []struct {
		has  bool
		name string
	}{
		{k.order != nil, "to=" + join(k.order, "")}, {k.ghosts > 0, fmt.Sprint("halo=", k.ghosts)}, {k.edges, "edges"}, {k.sum, "sum"},
		{k.bytes > 0, fmt.Sprint("bytes=", k.bytes)}, {k.split > 0, fmt.Sprint("split=", k.split)},
		{k.bricks, "bricks"}, {k.ranks > 0, fmt.Sprint("ranks=", k.ranks)},
	} {
		if trait.has {
			name += "," + trait.name
		}
	}
	return name
}

// BenchmarkCorners times what the cases in bench/ leave out, beside a plain copy of as many bytes. Run it with -benchtime 9x.
func BenchmarkCorners(b *testing.B) { timeCorners(b, corners) }

// BenchmarkGrowth times an array, and one ten times as large.
func BenchmarkGrowth(b *testing.B) {
	small, large := []int{256, 256, 256}, []int{640, 512, 512}
	timeCorners(b, []corner{
		{shape: small, order: []int{1, 2, 0}}, {shape: large, order: []int{1, 2, 0}},
		{shape: small, ghosts: 3, edges: true}, {shape: large, ghosts: 3, edges: true},
	})
}

func timeCorners(b *testing.B, corners []corner) {
	byWidth := map[int]func(*testing.B, *riffle.Comm, corner){
		0: timeCorner[float64], 1: timeCorner[byte], 2: timeCorner[int16], 3: timeCorner[[3]byte],
		4: timeCorner[float32], 12: timeCorner[[3]float32], 24: timeCorner[[3]float64],
	}
	for _, k := range corners {
		b.Run(k.String(), func(b *testing.B) {
			Check(riffle.Run(b.Context(), cmp.Or(k.ranks, 2), func(c *riffle.Comm) error {
				byWidth[k.bytes](b, c, k)
				return nil
			}))
		})
	}
}

func (k corner) layouts(c *riffle.Comm) (to, from *grid.Layout) {
	axes := []int{0, 1, 2, 3, 4}[:len(k.shape)]
	slabs := func(axis int) grid.Option { return grid.Whole(slices.Delete(slices.Clone(axes), axis, axis+1)...) }
	first, second := []grid.Option{slabs(k.split)}, slabs(1)
	if k.bricks {
		first, second = nil, grid.Whole(0)
	}
	if k.ghosts == 0 {
		return Must(grid.New(c, k.shape, second, grid.Order(k.order...))), Must(grid.New(c, k.shape, first...))
	}
	if first = append(first, grid.Ghosts(k.ghosts), grid.Periodic(axes...)); !k.edges {
		first = append(first, grid.FacesOnly())
	}
	from = Must(grid.New(c, k.shape, first...))
	return from, from
}

// timeCorner reports medians, of calls on freshly written input.
func timeCorner[T any](b *testing.B, c *riffle.Comm, k corner) {
	to, from := k.layouts(c)
	dst, src := Must(riffle.Alloc[T](c, max(to.Len(), from.Len()))), Must(riffle.Alloc[T](c, from.Len()))
	median := func(n int, work func()) float64 {
		times := make([]time.Duration, n)
		for i := range times {
			for part := range slices.Chunk(mem.Bytes(src), 1<<10) {
				clear(part) // a longer one would pass the caches by
			}
			Check(c.Barrier())
			start := time.Now()
			work()
			Check(c.Barrier())
			times[i] = time.Since(start)
		}
		// Where ranks share cores, only the first to start sees the whole call.
		Check(riffle.AllReduce(c, times, riffle.Max))
		return float64(slices.Sorted(slices.Values(times))[n/2])
	}
	call, moved := func() {}, len(src)
	before := allocated(c)
	planning := median(1, func() {
		if k.ghosts == 0 {
			t := Must(grid.NewTranspose[T](to, from))
			call = func() { Check(t.Forward(dst, src)) }
			return
		}
		h := Must(grid.NewHalo[T](from))
		if moved, call = from.Len()-from.Box().Len(), func() { Check(h.Update(src)) }; k.sum {
			call = func() { Check(h.Accumulate(src)) }
		}
	})
	call()
	scratch := allocated(c) - before
	took, floor := median(b.N, call), median(b.N, func() { copy(dst, src[:moved]) })
	if c.Rank() == 0 {
		b.ReportMetric(took, "ns/op")
		b.ReportMetric(took/floor, "copies")
		b.ReportMetric(planning/1e6, "planning-ms")
		b.ReportMetric(float64(scratch)/(1<<20), "scratch-MiB")
	}
}

// allocated returns the bytes that all ranks have ever allocated.
func allocated(c *riffle.Comm) uint64 {
	var m runtime.MemStats
	if Check(c.Barrier()); c.Rank() == 0 {
		runtime.ReadMemStats(&m)
	}
	Check(c.Barrier())
	return m.TotalAlloc
}
