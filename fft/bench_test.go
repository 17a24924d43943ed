package fft_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/fft"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/mem"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

// corner is a forward transform in double precision. The default is complex slabs of axis 0 on 2 ranks.
type corner struct {
	shape                 []int
	ranks                 int
	real, natural, bricks bool
	kinds                 []fft.Kind
}

var corners = []corner{
	{shape: []int{64, 64, 64}},
	{shape: []int{64, 64, 64}, real: true},
	{shape: []int{128, 128, 128}},
	{shape: []int{128, 128, 128}, real: true},
	{shape: []int{128, 128, 128}, real: true, natural: true},
	{shape: []int{128, 128, 128}, ranks: 1},
	{shape: []int{128, 128, 128}, ranks: 3},
	{shape: []int{128, 128, 128}, ranks: 8},
	{shape: []int{128, 128, 128}, ranks: 64},
	{shape: []int{128, 128, 128}, ranks: 8, bricks: true},
	{shape: []int{96, 200, 75}},
	{shape: []int{101, 103, 107}},
	{shape: []int{1024, 1024}},
	{shape: []int{1009, 1013}, real: true},
	{shape: []int{32, 32, 32, 32}},
	{shape: []int{16, 16, 16, 16, 16}},
	{shape: []int{10, 6, 14, 9, 11, 12}},
	{shape: []int{512, 512, 3}},
	{shape: []int{512, 512, 4}, real: true},
	{shape: []int{512, 2, 512}},
	{shape: []int{2, 512, 512}},
	{shape: []int{65536, 4, 4}},
	{shape: []int{4, 1 << 18}},
	{shape: []int{1 << 18, 4}},
	{shape: []int{4096}, ranks: 1},
	{shape: []int{1 << 20}},
	{shape: []int{1 << 20}, real: true},
	{shape: []int{1000000}},
	{shape: []int{100003}},
	{shape: []int{1024, 1024}, kinds: []fft.Kind{fft.None, fft.Fourier}},
	{shape: []int{1024, 1024}, kinds: []fft.Kind{fft.None, fft.Fourier}, real: true},
	{shape: []int{65536, 16}, kinds: []fft.Kind{fft.None, fft.Fourier}},
	{shape: []int{16, 65536}, kinds: []fft.Kind{fft.None, fft.Fourier}},
	{shape: []int{16384, 8, 8}, kinds: []fft.Kind{fft.None, fft.Fourier, fft.Fourier}},
	{shape: []int{64, 64, 64, 3}, kinds: []fft.Kind{fft.Fourier, fft.Fourier, fft.Fourier, fft.None}, real: true},
}

func (k corner) String() string {
	name := strings.ReplaceAll(strings.Trim(fmt.Sprint(k.shape), "[]"), " ", "x")
	for _, trait := range []struct {
		has  bool
		name string
	}{{k.real, "real"}, {k.natural, "natural"}, {k.bricks, "bricks"}, {k.kinds != nil, "batch"}, {k.ranks > 0, fmt.Sprint("ranks=", k.ranks)}} {
		if trait.has {
			name += "," + trait.name
		}
	}
	return name
}

// BenchmarkCorners times what the cases in bench/ leave out, beside a plain copy of the input.
func BenchmarkCorners(b *testing.B) { timeCorners(b, corners) }

// BenchmarkGrowth times an array, and one ten times as large.
func BenchmarkGrowth(b *testing.B) {
	timeCorners(b, []corner{{shape: []int{256, 256, 256}}, {shape: []int{640, 512, 512}}})
}

func timeCorners(b *testing.B, corners []corner) {
	for _, k := range corners {
		b.Run(k.String(), func(b *testing.B) {
			if k.ranks == 0 {
				k.ranks = 2
			}
			Check(riffle.Run(b.Context(), k.ranks, func(c *riffle.Comm) error {
				if k.real {
					return timeCorner(b, c, k, fft.NewReal[float64, complex128])
				}
				return timeCorner(b, c, k, fft.NewComplex[complex128])
			}))
		})
	}
}

func (k corner) layout(c *riffle.Comm, shape []int) *grid.Layout {
	if k.bricks {
		return Must(grid.New(c, shape, grid.Procs(2, 2, c.Size()/4)))
	}
	return Must(grid.New(c, shape, grid.Whole([]int{1, 2, 3, 4, 5}[:len(shape)-1]...)))
}

func timeCorner[P fft.Element](b *testing.B, c *riffle.Comm, k corner, create func(*grid.Layout, ...riffle.Option) (*fft.Plan[P, complex128], error)) error {
	l := k.layout(c, k.shape)
	var options []riffle.Option
	if k.kinds != nil {
		options = append(options, fft.Kinds(k.kinds...))
	}
	if k.natural {
		options = append(options, fft.Into(k.layout(c, Must(create(l)).Spectrum().Shape())))
	}
	timed := func(work func()) time.Duration {
		Check(c.Barrier())
		start := time.Now()
		work()
		Check(c.Barrier())
		return time.Since(start)
	}
	var f *fft.Plan[P, complex128]
	planning := timed(func() { f = Must(create(l, options...)) })
	u, spectrum := Must(riffle.Alloc[P](c, l.Len())), Must(riffle.Alloc[complex128](c, f.Spectrum().Len()))
	for i := range u {
		u[i] = 1
	}
	floor := time.Hour
	for range 5 {
		floor = min(floor, timed(func() { copy(mem.Bytes(spectrum), mem.Bytes(u)) }))
	}
	Loop(b, c, func() error { return f.Forward(spectrum, u) })
	if c.Rank() == 0 {
		b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(floor), "copies")
		b.ReportMetric(planning.Seconds()*1e3, "planning-ms")
	}
	return f.Close()
}
