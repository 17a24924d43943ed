package fft_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/fft"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/fftoracle"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

func TestMembersOfABatchKeepApart(t *testing.T) {
	for _, shape := range [][]int{{2, 16}, {19, 9}, {20, 3, 6}, {5, 17, 4}} {
		for _, ranks := range []int{1, 3} {
			err := riffle.Run(t.Context(), ranks, func(c *riffle.Comm) (err error) {
				r := rand.New(rand.NewPCG(uint64(ranks), uint64(shape[0])))
				for range 4 {
					l := randomLayout(c, r, shape)
					half := trial{layout: l, realIn: true, kinds: []fft.Kind{fft.None, fft.Fourier, fft.Fourier}[:len(shape)]}
					cosine := trial{layout: l, realIn: true, realOut: true, kinds: []fft.Kind{fft.None, fft.DCT2, fft.DST1}[:len(shape)]}
					err = errors.Join(err,
						checkBatch(half, fft.NewReal[float32, complex64], 1e-6), checkBatch(half, fft.NewReal[float64, complex128], 2e-15),
						checkBatch(cosine, fft.NewRealToReal[float32], 1e-6), checkBatch(cosine, fft.NewRealToReal[float64], 2e-15))
				}
				return err
			})
			if err != nil {
				t.Errorf("shape %v on %d ranks: %v", shape, ranks, err)
			}
		}
	}
}

func checkBatch[P, S fft.Element](k trial, create func(*grid.Layout, ...riffle.Option) (*fft.Plan[P, S], error), tolerance float64) error {
	f := Must(create(k.layout, fft.Kinds(k.kinds...)))
	return errors.Join(
		checkApart(k, f.Forward, f.Spectrum(), k.layout, false, tolerance),
		checkApart(k, f.Inverse, k.layout, f.Spectrum(), true, tolerance),
		f.Close())
}

// checkApart spoils two members in three along axis 0, and compares the rest with the definition.
func checkApart[D, S fft.Element](k trial, run func([]D, []S) error, to, from *grid.Layout, inverse bool, tolerance float64) (err error) {
	shape := from.Shape()
	x := fftoracle.Noise(rand.New(rand.NewPCG(7, 8)), grid.Box{Size: shape}.Len(), !inverse || k.realOut)
	want, _ := k.expect(x, shape, inverse)
	for _, factor := range []float64{math.NaN(), math.Inf(1), 1e20} {
		spoilt := slices.Clone(x)
		for i := range spoilt {
			if i*shape[0]/len(x)%3 != 0 {
				spoilt[i] *= complex(factor, 0)
			}
		}
		dst, got := share[D](to, nil), slices.Clone(want)
		Check(run(dst, share[S](from, spoilt)))
		for at, index := range to.Points() {
			if index[0]%3 == 0 {
				got[rowMajor(to.Shape(), index)] = widen(dst[at])
			}
		}
		if e := fftoracle.Error(got, want); !(e <= tolerance) {
			err = fmt.Errorf("kinds %v, order %v, %T to %T, inverse %t: beside %g the relative error is %g, want at most %g",
				k.kinds, k.layout.Order(), *new(S), *new(D), inverse, factor, e, tolerance)
		}
	}
	return err
}

func TestRealInverseIgnoresWhatNumPyDoes(t *testing.T) {
	for _, shape := range [][]int{{4}, {21, 4}} {
		Each(t, 2, func(c *riffle.Comm) error {
			l := Must(grid.New(c, shape))
			f := Must(fft.NewReal[float64, complex128](l, fft.Kinds([]fft.Kind{fft.None, fft.Fourier}[2-len(shape):]...)))
			u, lines := share[float64](l, nil), grid.Box{Size: shape}.Len()/4
			modes := slices.Repeat([]complex128{complex(10, math.NaN()), -2 + 2i, complex(-2, math.Inf(1))}, lines)
			Check(f.Inverse(u, share[complex128](f.Spectrum(), modes)))
			return errors.Join(near("the inverse", l, u, slices.Repeat([]complex128{1, 2, 3, 4}, lines), 2e-15), f.Close())
		})
	}
}
