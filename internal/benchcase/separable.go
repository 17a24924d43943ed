package benchcase

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"

	"github.com/riffle-go/riffle/fft"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/fftoracle"
	"github.com/riffle-go/riffle/internal/mem"
)

// separable is an array that is the product of one factor for each axis. So is its transform, which is therefore
// cheap to check at every point. bench/drivers/fft.h does the same for the other libraries.
type separable [][]complex128

func separablePair(k Case, isReal bool) (signal, spectrum separable) {
	r := rand.New(rand.NewPCG(1, 2))
	for axis, n := range k.Shape {
		line := fftoracle.Line{Kind: "fourier", Points: n, Modes: n, Scale: 1}
		if dct := k.Params[paramDCT]; dct > 0 {
			line.Kind = fmt.Sprint("dct", dct)
		} else if isReal && axis == len(k.Shape)-1 {
			line.Kind, line.Modes = "half", n/2+1
		}
		factor := fftoracle.Noise(r, n, isReal)
		signal, spectrum = append(signal, factor), append(spectrum, line.Apply(factor))
	}
	return signal, spectrum
}

func (s separable) shape() (shape Shape) {
	for _, factor := range s {
		shape = append(shape, len(factor))
	}
	return shape
}

// field is a rank's part of a separable array.
type field[F fft.Real] struct {
	numbers []F
	parts   int          // numbers in a value
	row     []complex128 // the factor of the fastest axis
	scales  []complex128 // for each row, the product of the others
	largest float64
}

func newField[F fft.Real, T fft.Element](s separable, l *grid.Layout, values []T) *field[F] {
	f := &field[F]{numbers: mem.Slice[F](mem.Bytes(values)), parts: mem.Sizeof[T]() / mem.Sizeof[F](), row: []complex128{1}, scales: []complex128{1}, largest: 1}
	box := l.Box()
	for _, axis := range l.Order() {
		var scales []complex128
		for _, scale := range f.scales {
			for _, x := range f.row {
				scales = append(scales, scale*x)
			}
		}
		f.scales, f.row = scales, s[axis][box.Start[axis]:][:box.Size[axis]]
		f.largest *= cmplx.Abs(slices.MaxFunc(s[axis], func(x, y complex128) int { return cmp.Compare(cmplx.Abs(x), cmplx.Abs(y)) }))
	}
	return f
}

// write fills the field with a multiple of the array that changes with the epoch, so that an earlier call's output is wrong.
func (f *field[F]) write(epoch int) {
	for i := range f.scales {
		f.writeRow(f.numbers[i*len(f.row)*f.parts:], i, epoch)
	}
}

func (f *field[F]) writeRow(dst []F, i, epoch int) {
	scale := f.scales[i] * complex(1+float64(epoch%61)/8, 0)
	for j, x := range f.row {
		if z := scale * x; f.parts == 1 {
			dst[j] = F(real(z))
		} else {
			dst[2*j], dst[2*j+1] = F(real(z)), F(imag(z))
		}
	}
}

func (f *field[F]) countWrong(epoch int) (wrong int) {
	tolerance := 1e-12 * f.largest
	if mem.Sizeof[F]() == 4 {
		tolerance = 1e-4 * f.largest
	}
	want := make([]F, len(f.row)*f.parts)
	for i := range f.scales {
		f.writeRow(want, i, epoch)
		for j, got := range f.numbers[i*len(want):][:len(want)] {
			if !(math.Abs(float64(got-want[j])) <= tolerance) {
				wrong++
			}
		}
	}
	return wrong
}
