package fft_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/fft"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/fftoracle"
	"github.com/riffle-go/riffle/internal/mem"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

var programs = Programs{"random": func(c *riffle.Comm) error { return checkRandom(c, 99, 25) }}

func TestMain(m *testing.M) {
	programs.Serve()
	m.Run()
}

// trial is a transform, and what the definitions say of it.
type trial struct {
	layout          *grid.Layout
	realIn, realOut bool
	single          bool
	kinds           []fft.Kind // nil for all Fourier
	modes           []int      // nil for all
	scaling         fft.Scaling
	into            func(shape []int) *grid.Layout
	extra           []riffle.Option
}

func (k trial) lines(inverse bool) (lines []fftoracle.Line) {
	half := -1
	for axis, n := range k.layout.Shape() {
		l, period := fftoracle.Line{Kind: "fourier", Points: n, Modes: n, Inverse: inverse, Orthogonal: k.scaling == fft.Ortho}, n
		if k.kinds != nil && k.kinds[axis] != fft.Fourier {
			l.Kind = strings.ToLower(k.kinds[axis].String())
			period = cmp.Or(map[string]int{"none": 1, "dct1": 2*n - 2, "dst1": 2*n + 2}[l.Kind], 2*n)
		} else {
			half = axis
		}
		if k.modes != nil {
			l.Modes = k.modes[axis]
		}
		power := map[fft.Scaling][2]float64{fft.Backward: {0, -1}, fft.Ortho: {-0.5, -0.5}, fft.Forward: {-1, 0}}[k.scaling]
		if l.Scale = math.Pow(float64(period), power[0]); inverse {
			l.Scale = math.Pow(float64(period), power[1])
		}
		lines = append(lines, l)
	}
	if k.realIn && !k.realOut {
		lines[half].Kind, lines[half].Modes = "half", lines[half].Modes/2+1
	}
	return lines
}

// expect transforms a whole array. The halved axis is the first forward and the last back.
func (k trial) expect(x []complex128, shape []int, inverse bool) ([]complex128, []int) {
	lines := k.lines(inverse)
	for _, halves := range []bool{!inverse, inverse} {
		for axis, l := range lines {
			if halves == (l.Kind == "half") {
				x, shape = l.Along(axis, x, shape)
			}
		}
	}
	return x, shape
}

func (k trial) check() error {
	var err error
	switch {
	case k.realOut && k.single:
		err = checkAs(k, fft.NewRealToReal[float32])
	case k.realOut:
		err = checkAs(k, fft.NewRealToReal[float64])
	case k.realIn && k.single:
		err = checkAs(k, fft.NewReal[float32, complex64])
	case k.realIn:
		err = checkAs(k, fft.NewReal[float64, complex128])
	case k.single:
		err = checkAs(k, fft.NewComplex[complex64])
	default:
		err = checkAs(k, fft.NewComplex[complex128])
	}
	if err != nil {
		return fmt.Errorf("shape %v, order %v, box %v, %+v: %w", k.layout.Shape(), k.layout.Order(), k.layout.Box(), k, err)
	}
	return nil
}

func checkAs[P, S fft.Element](k trial, create func(*grid.Layout, ...riffle.Option) (*fft.Plan[P, S], error)) error {
	r := rand.New(rand.NewPCG(7, 8))
	x := fftoracle.Noise(r, grid.Box{Size: k.layout.Shape()}.Len(), k.realIn)
	wantSpectrum, shape := k.expect(x, k.layout.Shape(), false)
	y := fftoracle.Noise(r, len(wantSpectrum), k.realOut)
	wantPoints, _ := k.expect(y, shape, true)

	options := append(slices.Clone(k.extra), fft.Norm(k.scaling))
	if k.kinds != nil {
		options = append(options, fft.Kinds(k.kinds...))
	}
	if k.modes != nil {
		options = append(options, fft.Modes(k.modes...))
	}
	if k.into != nil {
		options = append(options, fft.Into(k.into(shape)))
	}
	f, err := create(k.layout, options...)
	if err != nil {
		return err
	}
	tolerance := 2e-15
	if k.single {
		tolerance = 1e-6
	}

	u, v := share[P](k.layout, x), share[S](f.Spectrum(), y)
	spectra, back := [][]S{share[S](f.Spectrum(), nil), share[S](f.Spectrum(), nil)}, share[P](k.layout, nil)
	Check(f.ForwardAll(spectra, [][]P{u, u}))
	Check(f.Inverse(back, v))
	data := make([]P, f.InPlaceLen())
	copy(data, u)
	Check(f.ForwardInPlace(data))
	inPlace := owned(f.Spectrum(), f.SpectrumIn(data))
	copy(f.SpectrumIn(data), v)
	Check(f.InverseInPlace(data))
	return errors.Join(
		near("the spectrum", f.Spectrum(), spectra[0], wantSpectrum, tolerance),
		near("the inverse", k.layout, back, wantPoints, tolerance),
		Equal("the second spectrum", spectra[1], spectra[0]),
		Equal("the spectrum in place", inPlace, owned(f.Spectrum(), spectra[0])),
		Equal("the inverse in place", owned(k.layout, data), owned(k.layout, back)),
		Equal("the points afterwards", u, share[P](k.layout, x)),
		Equal("the spectrum afterwards", v, share[S](f.Spectrum(), y)),
		f.Close())
}

// untouched fills whatever a transform has not written, ghost cells included.
const untouched = 77

// share returns this rank's part of a row-major array, if there is one.
func share[T fft.Element](l *grid.Layout, whole []complex128) []T {
	local, shape := slices.Repeat([]T{untouched}, l.Len()), l.Shape()
	for at, index := range l.Points() {
		if whole == nil {
			break
		}
		switch z := whole[rowMajor(shape, index)]; p := any(&local[at]).(type) {
		case *float32:
			*p = float32(real(z))
		case *float64:
			*p = real(z)
		case *complex64:
			*p = complex64(z)
		case *complex128:
			*p = z
		}
	}
	return local
}

func rowMajor(shape, index []int) (at int) {
	for axis, i := range index {
		at = at*shape[axis] + i
	}
	return at
}

func owned[T any](l *grid.Layout, local []T) (values []T) {
	for at := range l.Points() {
		values = append(values, local[at])
	}
	return values
}

func widen[T fft.Element](v T) complex128 {
	switch v := any(v).(type) {
	case float32:
		return complex(float64(v), 0)
	case float64:
		return complex(v, 0)
	case complex64:
		return complex128(v)
	}
	return any(v).(complex128)
}

// near checks this rank's share of the error against the size of the whole array, and that nothing else was written.
func near[T fft.Element](what string, l *grid.Layout, local []T, want []complex128, tolerance float64) error {
	got, rest, shape := slices.Clone(want), slices.Clone(local), l.Shape()
	for at, index := range l.Points() {
		got[rowMajor(shape, index)], rest[at] = widen(local[at]), untouched
	}
	// A lone value may be small by chance.
	if e := fftoracle.Error(got, want); !(e <= tolerance*(1+30/float64(len(want)))) {
		return fmt.Errorf("%s has a relative error of %g, want at most %g", what, e, tolerance)
	}
	return Equal(what+"'s ghost cells", rest, share[T](l, nil))
}

// randomLayout gives slabs, pencils, bricks or boxes that follow no grid, in any order. All ranks draw the same numbers.
func randomLayout(c *riffle.Comm, r *rand.Rand, shape []int) *grid.Layout {
	order, ghosts := grid.Order(r.Perm(len(shape))...), grid.Ghosts(r.IntN(2)*r.IntN(3))
	if r.IntN(4) > 0 {
		return Must(grid.New(c, shape, order, ghosts, grid.Whole(r.Perm(len(shape))[:r.IntN(len(shape))]...)))
	}
	boxes := []grid.Box{{Start: make([]int, len(shape)), Size: slices.Clone(shape)}}
	for len(boxes) < c.Size() {
		b, axis := boxes[r.IntN(len(boxes))], r.IntN(len(shape))
		rest := grid.Box{Start: slices.Clone(b.Start), Size: slices.Clone(b.Size)}
		b.Size[axis] = r.IntN(b.Size[axis] + 1)
		rest.Start[axis], rest.Size[axis] = b.Start[axis]+b.Size[axis], rest.Size[axis]-b.Size[axis]
		boxes = append(boxes, rest)
	}
	return Must(grid.FromBox(c, shape, boxes[r.Perm(c.Size())[c.Rank()]], order, ghosts))
}

func randomTrial(c *riffle.Comm, r *rand.Rand) trial {
	shape := make([]int, 1+r.IntN(4))
	for axis := range shape {
		shape[axis] = 1 + r.IntN([]int{150, 48, 12, 6}[len(shape)-1])
	}
	if len(shape) > 2 {
		shape[r.IntN(len(shape))] += r.IntN(30)
	}
	family := r.IntN(3)
	k := trial{layout: randomLayout(c, r, shape), realIn: family > 0, realOut: family > 1, single: r.IntN(2) == 0, scaling: fft.Scaling(r.IntN(4))}
	truncated, mixed := r.IntN(3) == 0, r.IntN(2) == 0
	for _, n := range shape {
		kind := fft.Fourier
		if k.realOut || mixed && r.IntN(2) == 0 {
			if kind = fft.None + fft.Kind(r.IntN(9)); kind == fft.DCT1 && n == 1 {
				kind = fft.None
			}
		}
		k.kinds, k.modes = append(k.kinds, kind), append(k.modes, n)
		if truncated && kind != fft.None {
			k.modes[len(k.modes)-1] -= r.IntN(n) / 2
		}
	}
	if !k.realOut {
		k.kinds[r.IntN(len(shape))] = fft.Fourier
	}
	if k.extra = Options(r); r.IntN(3) == 0 {
		k.into = func(shape []int) *grid.Layout { return randomLayout(c, r, shape) }
	}
	return k
}

func checkRandom(c *riffle.Comm, seed uint64, trials int) error {
	r := rand.New(rand.NewPCG(seed, uint64(c.Size())))
	for range trials {
		if err := randomTrial(c, r).check(); err != nil {
			return err
		}
	}
	return nil
}

func TestRandomTransformsMatchTheDefinitions(t *testing.T) {
	trials := 40
	if testing.Short() {
		trials = 2
	}
	for i, topology := range Topologies {
		for _, ranks := range []int{1, 2, 3, 4, 6} {
			if err := topology.Run(t.Context(), ranks, func(c *riffle.Comm) error { return checkRandom(c, uint64(i), trials) }); err != nil {
				t.Errorf("%d ranks, %v: %v", ranks, topology, err)
			}
		}
	}
}

func TestUnderMPI(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts four jobs")
	}
	UnderMPI(t, 4, "random")
}

func TestAwkwardShapes(t *testing.T) {
	for _, k := range []struct{ shape, procs []int }{
		{[]int{13, 11, 7}, []int{3, 4, 1}},
		{[]int{5, 6, 16}, []int{2, 2, 1}},
		{[]int{5, 6, 17}, []int{2, 2, 1}},
		{[]int{64, 1, 1}, []int{7, 1, 1}},
		{[]int{2, 3, 5}, []int{4, 2, 1}},
		{[]int{3, 300}, []int{3, 1}},
		{[]int{260, 1}, []int{2, 1}},
		{[]int{4, 1, 3, 2, 5, 7}, []int{2, 1, 1, 1, 1, 1}},
	} {
		Each(t, grid.Box{Size: k.procs}.Len(), func(c *riffle.Comm) error {
			l := Must(grid.New(c, k.shape, grid.Procs(k.procs...)))
			return errors.Join(trial{layout: l}.check(), trial{layout: l, realIn: true}.check())
		})
	}
}

// Arrays this large are streamed, and the wide planes take a sweep for each axis. A plane wave has one mode, so no oracle is needed.
func TestPlaneWavesInLargeArrays(t *testing.T) {
	if testing.Short() {
		t.Skip("it transforms millions of points")
	}
	for _, shape := range [][]int{{128, 96, 192}, {4, 600, 1000}, {1024, 2304}} {
		Check(riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
			l := Must(grid.New(c, shape, grid.Procs(append([]int{2}, slices.Repeat([]int{1}, len(shape)-1)...)...)))
			f := Must(fft.NewReal[float64, complex128](l, fft.Norm(fft.Forward)))
			u, back, spectrum := Must(riffle.Alloc[float64](c, l.Len())), Must(riffle.Alloc[float64](c, l.Len())), Must(riffle.Alloc[complex128](c, f.Spectrum().Len()))
			mode := []int{3, 17, 40}[:len(shape)]
			for at, index := range l.Points() {
				turns := 0.0
				for axis, i := range index {
					turns += float64(i*mode[axis]%shape[axis]) / float64(shape[axis])
				}
				u[at] = 2 * math.Sin(2*math.Pi*turns)
			}
			Check(f.Forward(spectrum, u))
			Check(f.Inverse(back, spectrum))
			if f.Spectrum().Box().Contains(mode...) {
				spectrum[f.Spectrum().Index(mode...)] += 1i
			}
			for i := range u {
				back[i] -= u[i]
			}
			if slices.ContainsFunc(append(back, mem.Slice[float64](mem.Bytes(spectrum))...), func(e float64) bool { return !(math.Abs(e) < 1e-13) }) {
				t.Errorf("shape %v: the spectrum or the round trip is wrong", shape)
			}
			return f.Close()
		}))
	}
}
