package fft_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/fft"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/fftoracle"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

func TestEveryMethodGivesTheSameBits(t *testing.T) {
	x := fftoracle.Noise(rand.New(rand.NewPCG(1, 1)), 20*18*34, true)
	variants := [][]riffle.Option{{riffle.Fused, riffle.ScratchLimit(16 << 10)}, {riffle.Pairwise, riffle.Lossless()}, {riffle.TuneMethods}}
	for _, method := range riffle.Methods() {
		variants = append(variants, []riffle.Option{method})
	}
	if testing.Short() {
		variants = variants[:2]
	}
	var first [4][]complex128
	Each(t, len(first), func(c *riffle.Comm) error {
		l := Must(grid.New(c, []int{20, 18, 34}, grid.Procs(2, 2, 1)))
		u := share[float64](l, x)
		for _, options := range variants {
			f := Must(fft.NewReal[float64, complex128](l, options...))
			spectrum := make([]complex128, f.Spectrum().Len())
			if Check(f.Forward(spectrum, u)); first[c.Rank()] == nil {
				first[c.Rank()] = spectrum
			}
			if method, ok := options[0].(riffle.Method); ok && f.Stats().Method != method {
				return fmt.Errorf("the method is %v, want %v", f.Stats().Method, method)
			}
			Check(errors.Join(Equal(fmt.Sprint(options[0], "'s spectrum"), spectrum, first[c.Rank()]), f.Close()))
		}
		return nil
	})
}

func TestRepeatsAllocateNothing(t *testing.T) {
	Each(t, 4, func(c *riffle.Comm) error {
		shape := []int{10, 12, 9}
		bricks := Must(grid.New(c, shape, grid.Procs(1, 2, 2)))
		f := Must(fft.NewReal[float32, complex64](bricks))
		u, spectrum := make([]float32, f.InPlaceLen()), make([]complex64, f.Spectrum().Len())
		return errors.Join(NoAllocations(c, func() error {
			Check(f.Forward(spectrum, u))
			return f.InverseInPlace(u)
		}), f.Close())
	})
}

func TestWavenumbers(t *testing.T) {
	Each(t, 2, func(c *riffle.Comm) error {
		l := Must(grid.New(c, []int{6, 3, 10}))
		kinds := fft.Kinds(fft.Fourier, fft.DST2, fft.Fourier)
		all, some := Must(fft.NewReal[float64, complex128](l, kinds)), Must(fft.NewReal[float64, complex128](l, kinds, fft.TwoThirds()))
		return errors.Join(
			Equal("all", []string{fmt.Sprint(all.Wavenumbers(0), all.Wavenumbers(1), all.Wavenumbers(2))}, []string{"[0 1 2 -3 -2 -1] [0 1 2] [0 1 2 3 4 5]"}),
			Equal("some", []string{fmt.Sprint(some.Wavenumbers(0), some.Wavenumbers(1), some.Wavenumbers(2))}, []string{"[0 1 -1] [0 1 2] [0 1 2 3]"}),
			all.Close(), some.Close())
	})
}

func TestPlanningErrorsReachEveryRank(t *testing.T) {
	Each(t, 3, func(c *riffle.Comm) (err error) {
		l, other := Must(grid.New(c, []int{4, 1, 6}, grid.Whole(2))), Must(grid.New(c, []int{4, 1, 6}, grid.Whole(0)))
		refused := func(want string) func(any, error) {
			return func(_ any, got error) {
				if got == nil || !strings.Contains(got.Error(), want) || !strings.HasPrefix(got.Error(), "fft.New: rank ") {
					err = errors.Join(err, fmt.Errorf("the error is %v, want %q", got, want)) //nolint:errorlint // got may be nil
				}
			}
		}
		refused("axis 1 has length 0, want 1 or more")(fft.NewComplex[complex64](Must(grid.New(c, []int{4, 0}))))
		refused("float32 and complex128, want the same precision")(fft.NewReal[float32, complex128](l))
		refused("has shape [4 1 6], want [4 1 4]")(fft.NewReal[float64, complex128](l, fft.Into(l)))
		refused("different communicators")(fft.NewComplex[complex64](l, fft.Into(Must(grid.New(Must(c.Split(0, 0)), l.Shape())))))
		refused("there are 1 kinds")(fft.NewComplex[complex64](l, fft.Kinds(fft.None)))
		refused("the kind of axis 2 is Kind(10)")(fft.NewComplex[complex64](l, fft.Kinds(0, 0, 10)))
		refused("want 2 or more for DCT1")(fft.NewRealToReal[float64](l, fft.Kinds(fft.DCT1, fft.DCT1, fft.DCT1)))
		refused("want no Fourier")(fft.NewRealToReal[float64](l, fft.Kinds(fft.Fourier, fft.None, fft.None)))
		refused("want Fourier among them")(fft.NewReal[float64, complex128](l, fft.Kinds(fft.DCT2, fft.None, fft.None)))
		refused("axis 2 has 7 modes, want 1 to 6")(fft.NewComplex[complex64](l, fft.Modes(4, 1, 7)))
		refused("rank 2: ranks disagree")(fft.NewComplex[complex64]([]*grid.Layout{l, l, other}[c.Rank()]))
		refused("rank 2: ranks disagree")(fft.NewComplex[complex64](l, fft.Norm(fft.Scaling(c.Rank()/2))))
		return errors.Join(err, c.Barrier())
	})
}

func TestBadCallsFailEveryRank(t *testing.T) {
	type plan = fft.Plan[complex128, complex128]
	for want, call := range map[string]func(f *plan, a, b []complex128) error{
		"fft.Plan.Forward: rank 1: the source has length 31, want at least 32": func(f *plan, a, b []complex128) error { return f.Forward(a, b[1:]) },
		"fft.Plan.Inverse: rank 1: the destination has length 0":               func(f *plan, _, b []complex128) error { return f.Inverse(nil, b) },
		"the array has length 31":                func(f *plan, a, _ []complex128) error { return f.ForwardInPlace(a[1:]) },
		"the destination overlaps the source":    func(f *plan, a, _ []complex128) error { return f.Forward(a, a) },
		"there are 1 destinations but 0 sources": func(f *plan, a, _ []complex128) error { return f.ForwardAll([][]complex128{a}, nil) },
		"ranks disagree":                         func(f *plan, a, b []complex128) error { return f.Inverse(a, b) },
		"the plan is closed":                     func(f *plan, a, b []complex128) error { return errors.Join(f.Close(), f.Forward(a, b)) },
	} {
		var errs [2]error
		err := riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
			// The failure may reach rank 0 while it is still planning.
			f, err := fft.NewComplex[complex128](Must(grid.New(c, []int{8, 8})))
			if err == nil {
				err = []func(*plan, []complex128, []complex128) error{(*plan).Forward, call}[c.Rank()](f, make([]complex128, 32), make([]complex128, 32))
			}
			errs[c.Rank()] = err
			return err
		})
		if errs[0] == nil || errs[1] == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the errors are %v, want %q on both ranks", errs, want)
		}
	}
}

// A lone line's only exchanges are the transposes that gather it.
func TestFieldCountsMustAgree(t *testing.T) {
	for _, shape := range [][]int{{8, 8}, {32}} {
		err := riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
			f := Must(fft.NewComplex[complex128](Must(grid.New(c, shape))))
			u, spectra := make([]complex128, 32), [][]complex128{make([]complex128, 32), make([]complex128, 32)}
			if c.Rank() == 0 {
				return f.ForwardAll(spectra, [][]complex128{u, u})
			}
			return errors.Join(f.Forward(spectra[1], u), f.Forward(spectra[0], u))
		})
		if err == nil || !strings.Contains(err.Error(), "ranks disagree") || !strings.HasPrefix(err.Error(), "fft.Plan.Forward: ") {
			t.Errorf("shape %v: the error is %v, want fft.Plan.Forward's that ranks disagree", shape, err)
		}
	}
}

func TestStatsOutliveThePlan(t *testing.T) {
	Each(t, 2, func(c *riffle.Comm) error {
		f := Must(fft.NewComplex[complex128](Must(grid.New(c, []int{8, 8})), riffle.Pairwise))
		Check(f.ForwardInPlace(make([]complex128, f.InPlaceLen())))
		open := f.Stats()
		Check(errors.Join(f.Close(), f.Close()))
		if closed := f.Stats(); closed != open || open.Method != riffle.Pairwise {
			return fmt.Errorf("the statistics are %+v, and %+v once closed; want the same, with Pairwise", open, closed)
		}
		return nil
	})
}

// With one stage, an in-place call goes by way of a copy.
func TestRepeatsOnOneRankAllocateNothing(t *testing.T) {
	Each(t, 1, func(c *riffle.Comm) error {
		f := Must(fft.NewComplex[complex64](Must(grid.New(c, []int{10, 12}))))
		u := make([]complex64, f.InPlaceLen())
		return errors.Join(NoAllocations(c, func() error { return f.ForwardInPlace(u) }), f.Close())
	})
}

func TestLossyCompressionRoundsTheNumbers(t *testing.T) {
	x := fftoracle.Noise(rand.New(rand.NewPCG(2, 2)), 12*10*37, false)
	Each(t, 4, func(c *riffle.Comm) error {
		l := Must(grid.New(c, []int{12, 10, 37}, grid.Procs(2, 2, 1)))
		want, _ := trial{layout: l}.expect(x, l.Shape(), false)
		f := Must(fft.NewComplex[complex64](l, riffle.Pairwise, riffle.MantissaBits(12)))
		spectrum := share[complex64](f.Spectrum(), nil)
		Check(f.Forward(spectrum, share[complex64](l, x)))
		if near("", f.Spectrum(), spectrum, want, 1e-6) == nil {
			return errors.New("the spectrum has not been rounded")
		}
		return errors.Join(near("the spectrum", f.Spectrum(), spectrum, want, 0x1p-12), f.Close())
	})
}
