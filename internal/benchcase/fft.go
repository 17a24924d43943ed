package benchcase

import (
	"errors"
	"fmt"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/fft"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/mem"
)

const (
	paramInverse Param = "inverse" // time the way back
	paramNatural Param = "natural" // the spectrum is split and ordered as the points are
	paramDCT     Param = "dct"     // the type of a cosine transform on every axis, in place of Fourier's
)

// fftPattern transforms every axis of slabs of axis 0. A real element makes it a real-to-complex transform.
func fftPattern() Pattern {
	p := Pattern{Name: "fft", Params: []Param{paramInverse}, ExtraParams: []Param{paramNatural, paramDCT}, run: runFFT}
	for _, shape := range []Shape{{64, 64, 64}, {128, 128, 128}, {190, 170, 150}, {256, 256, 256}} {
		of := func(e Element, params Params) Case {
			return Case{Pattern: p.Name, Shape: shape, Element: e, Params: params}
		}
		for _, e := range []Element{Complex128, Float64} {
			p.Standard = append(p.Standard, of(e, nil), of(e, Params{paramInverse: 1}))
			p.Extra = append(p.Extra, of(e, Params{paramNatural: 1}))
		}
		p.Extra = append(p.Extra, of(Float64, Params{paramDCT: 2}))
	}
	p.Quick = p.Standard[:4]
	return p
}

func runFFT(c *riffle.Comm, k Case, effort Effort) (Result, error) {
	dct := k.Params[paramDCT]
	switch {
	case len(k.Shape) < 2:
		return Result{}, fmt.Errorf("shape has %d axes, want 2 or more", len(k.Shape))
	case dct > 4:
		return Result{}, fmt.Errorf("dct is %d, want 0 to 4", dct)
	case dct > 0 && k.Element == Float32:
		return timeFFT[float32](c, k, effort, fft.NewRealToReal[float32])
	case dct > 0 && k.Element == Float64:
		return timeFFT[float64](c, k, effort, fft.NewRealToReal[float64])
	case dct > 0:
		return Result{}, fmt.Errorf("element type is %q, want %s or %s with dct", k.Element, Float32, Float64)
	case k.Element == Float32:
		return timeFFT[float32](c, k, effort, fft.NewReal[float32, complex64])
	case k.Element == Float64:
		return timeFFT[float64](c, k, effort, fft.NewReal[float64, complex128])
	case k.Element == Complex64:
		return timeFFT[float32](c, k, effort, fft.NewComplex[complex64])
	case k.Element == Complex128:
		return timeFFT[float64](c, k, effort, fft.NewComplex[complex128])
	}
	return Result{}, unknownElement(k.Element)
}

func timeFFT[F fft.Real, P, S fft.Element](c *riffle.Comm, k Case, effort Effort,
	create func(*grid.Layout, ...riffle.Option) (*fft.Plan[P, S], error)) (result Result, err error) {
	layout, err := slabs(c, k.Shape, 0)
	if err != nil {
		return Result{}, err
	}
	signal, spectrum := separablePair(k, mem.Sizeof[P]() == mem.Sizeof[F]())
	var options []riffle.Option
	if dct := k.Params[paramDCT]; dct > 0 {
		options = append(options, fft.Kinds(slices.Repeat([]fft.Kind{fft.DCT1 + fft.Kind(dct-1)}, len(k.Shape))...))
	}
	if k.Params.on(paramNatural) {
		natural, err := slabs(c, spectrum.shape(), 0)
		if err != nil {
			return Result{}, err
		}
		options = append(options, fft.Into(natural))
	}
	var plan *fft.Plan[P, S]
	planning, err := operation{func() {}, func() (err error) {
		plan, err = create(layout, options...)
		return err
	}}.repeat(c, 1)
	if err != nil {
		return Result{}, err
	}
	u, err := allocate[P](c, k.Memory, layout.Len())
	if err != nil {
		return Result{}, err
	}
	v, err := allocate[S](c, k.Memory, plan.Spectrum().Len())
	if err != nil {
		return Result{}, err
	}

	src, dst := newField[F](signal, layout, u), newField[F](spectrum, plan.Spectrum(), v)
	epoch := 0
	op := operation{func() { epoch++; src.write(epoch) }, func() error { return plan.Forward(v, u) }}
	if k.Params.on(paramInverse) {
		src, dst, op.call = dst, src, func() error { return plan.Inverse(u, v) }
	}
	result.Bytes = int64(k.Shape.points()) * int64(k.Element.Size())
	if result.Setup, err = op.repeat(c, 1); err != nil {
		return Result{}, err
	}
	result.Setup += planning
	if result.Time, err = op.measure(c, effort); err != nil {
		return Result{}, err
	}
	if err = agreeCorrect(c, dst.countWrong(epoch)); err != nil {
		return Result{}, err
	}
	if result.Floor, err = (operation{op.prepare, plainCopy(dst.numbers, src.numbers)}).measure(c, effort); err != nil {
		return Result{}, err
	}
	return result, errors.Join(plan.Close(), release(c, k.Memory, u), release(c, k.Memory, v))
}
