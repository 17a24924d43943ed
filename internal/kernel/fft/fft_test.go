package fft

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/riffle-go/riffle/internal/fftoracle"
	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
)

var kindNames = [...]string{"fourier", "none", "dct1", "dct2", "dct3", "dct4", "dst1", "dst2", "dst3", "dst4", "half"}

// guard fills the bytes that a pass must leave alone. As a number of either precision it is a NaN.
const guard = 0xff

// array is a sheet of random form, and where each of its numbers lies.
type array struct {
	Sheet
	float, parts int
	places       [][][]byte // by line and point
}

func newArray(r *rand.Rand, points, lines, float int, isReal bool) *array {
	a := &array{float: float, parts: 2, places: make([][][]byte, lines)}
	if isReal {
		a.parts = 1
	}
	item, form := a.parts*float, r.IntN(5)
	a.Stream, a.Prefetch = r.IntN(2) == 0, r.IntN(2) == 0
	for left := points; left > 0; {
		p := Piece{Points: min(left, 1+r.IntN(3*points))}
		switch left -= p.Points; form {
		case 0, 1:
			p.Step, p.Lane = item, (p.Points+form)*item
		case 2, 3:
			p.Step, p.Lane = mem.RoundUp(lines*item, 1+(form-2)*(cacheLine-1)), item
		default:
			p.Step, p.Lane = 2*item, 2*item*p.Points
		}
		p.Data = mem.Aligned(p.Points*p.Step + lines*p.Lane + cacheLine)
		copy(p.Data, slices.Repeat([]byte{guard}, len(p.Data)))
		for line := range lines {
			for i := range p.Points {
				a.places[line] = append(a.places[line], p.Data[i*p.Step+line*p.Lane:][:item])
			}
		}
		a.Pieces = append(a.Pieces, p)
	}
	return a
}

func (a *array) set(line int, values []complex128) {
	for i, place := range a.places[line] {
		copy(place, mem.Bytes(values[i:i+1]))
		if a.float == 4 {
			copy(place, mem.Bytes([]complex64{complex64(values[i])}))
		}
	}
}

// take returns a line, and puts guards in its place.
func (a *array) take(line int) (values []complex128) {
	for _, place := range a.places[line] {
		single, double := make([]complex64, 1), make([]complex128, 1)
		if copy(mem.Bytes(double), place); a.float == 4 {
			copy(mem.Bytes(single), place)
			double[0] = complex128(single[0])
		}
		values = append(values, double[0])
		copy(place, slices.Repeat([]byte{guard}, len(place)))
	}
	return values
}

func (a *array) guarded() bool {
	return !slices.ContainsFunc(a.Pieces, func(p Piece) bool {
		return slices.ContainsFunc(p.Data, func(b byte) bool { return b != guard })
	})
}

// check compares a pass with the definition, at every level and in both precisions.
func check(t *testing.T, r *rand.Rand, l Line, lines int) {
	t.Helper()
	in, out := l.lengths()
	isReal := l.Kind > Identity && l.Kind != HalfFourier && r.IntN(2) == 0
	realIn, realOut := isReal || l.Kind == HalfFourier && !l.Inverse, isReal || l.Kind == HalfFourier && l.Inverse
	independent := r.IntN(2) == 0
	// A few inputs, dealt to the lines in a way that no tile's width repeats, keep the oracle's share of the time small.
	const distinct = 3
	var inputs, wants [distinct][]complex128
	transform := fftoracle.Line{Kind: kindNames[l.Kind], Points: l.Points, Modes: l.Modes, Inverse: l.Inverse, Orthogonal: l.Orthogonal, Scale: l.Scale}
	for i := range min(lines, distinct) {
		inputs[i] = fftoracle.Noise(r, in, realIn)
		wants[i] = transform.Apply(inputs[i])
	}
	for _, level := range isa.Supported() {
		for float, tolerance := range map[int]float64{4: 6e-7, 8: 1.2e-15} {
			r := rand.New(rand.NewPCG(uint64(l.Points*lines), uint64(int(level)*float+int(l.Kind))))
			src, dst := newArray(r, in, lines, float, realIn), newArray(r, out, lines, float, realOut)
			for line := range lines {
				src.set(line, inputs[line%distinct])
			}
			points := map[bool]*array{false: src, true: dst}[l.Inverse]
			p := NewPass(l, Options{Level: level, Float: float, Real: isReal, Lines: lines, Independent: independent, Turning: r.IntN(2) == 0, Contiguous: points.contiguous()})
			p.Run(&dst.Sheet, &src.Sheet, new(Tile))
			p.Fence()
			var got, want []complex128
			for line := range lines {
				got, want = append(got, dst.take(line)...), append(want, wants[line%distinct]...)
			}
			name := fmt.Sprintf("%+v, %d lines, independent %t, %v, float%d", l, lines, independent, level, 8*float)
			if e := fftoracle.Error(got, want); !(e <= tolerance) {
				t.Fatalf("%s: the relative error is %g, want at most %g", name, e, tolerance)
			}
			if !dst.guarded() {
				t.Fatalf("%s: bytes outside the lines were written", name)
			}
		}
	}
}

// Two lines in three are all NaN, and the third has NaNs in the imaginary parts that do not count.
func TestIndependentLinesKeepApart(t *testing.T) {
	const lines = 37
	r := rand.New(rand.NewPCG(7, 8))
	for _, l := range []Line{whole(HalfFourier, 16, false), whole(HalfFourier, 16, true), whole(HalfFourier, 67, true), whole(DCT2, 16, false)} {
		in, out := l.lengths()
		isReal := l.Kind != HalfFourier
		x := fftoracle.Noise(r, in, !l.Inverse)
		want := fftoracle.Line{Kind: kindNames[l.Kind], Points: l.Points, Modes: l.Modes, Inverse: l.Inverse, Scale: 1}.Apply(x)
		for k := 0; l.Inverse && k < in; k++ {
			if 2*k%l.Points == 0 {
				x[k] = complex(real(x[k]), math.NaN())
			}
		}
		for _, level := range isa.Supported() {
			for float, tolerance := range map[int]float64{4: 6e-7, 8: 1.2e-15} {
				r := rand.New(rand.NewPCG(uint64(in*float), uint64(level)))
				src, dst := newArray(r, in, lines, float, !l.Inverse), newArray(r, out, lines, float, isReal || l.Inverse)
				for line := range lines {
					if line%3 == 0 { // the others keep their guards
						src.set(line, x)
					}
				}
				points := map[bool]*array{false: src, true: dst}[l.Inverse]
				NewPass(l, Options{Level: level, Float: float, Real: isReal, Lines: lines, Independent: true, Contiguous: points.contiguous()}).Run(&dst.Sheet, &src.Sheet, new(Tile))
				for line := 0; line < lines; line += 3 {
					if e := fftoracle.Error(dst.take(line), want); !(e <= tolerance) {
						t.Fatalf("%+v, %v, float%d: line %d has a relative error of %g, want at most %g", l, level, 8*float, line, e, tolerance)
					}
				}
			}
		}
	}
}

// lengths returns how many values a line has before and after.
func (l Line) lengths() (in, out int) {
	if l.Inverse {
		return l.Modes, l.Points
	}
	return l.Points, l.Modes
}

func (a *array) contiguous() bool { return len(a.Pieces) == 1 && a.Pieces[0].Step == a.parts*a.float }

func whole(kind Kind, n int, inverse bool) Line {
	l := Line{Kind: kind, Points: n, Modes: n, Inverse: inverse, Scale: 1}
	if kind == HalfFourier {
		l.Modes = n/2 + 1
	}
	return l
}

func TestEveryLengthMatchesTheDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for n := 1; n <= 256; n++ {
		for _, kind := range []Kind{Fourier, HalfFourier} {
			for _, inverse := range []bool{false, true} {
				if !testing.Short() || r.IntN(16) == 0 {
					check(t, r, whole(kind, n, inverse), 1+r.IntN(20))
				}
			}
		}
	}
}

func TestLongLinesAndLargePrimes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	lengths := []int{509, 1000, 1009, 2 * 521, 2048, 59 * 61, 4099, 10007}
	if testing.Short() {
		lengths = lengths[:2]
	}
	for _, n := range lengths {
		check(t, r, whole(Fourier, n, n%2 == 0), 2)
		check(t, r, whole(Fourier, n, n%2 == 1), 1)
	}
}

func TestLoneLinesOfEveryForm(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for _, n := range []int{256, 257, 2 * 131, 19 * 23, 600} {
		for variant := range 8 {
			l := whole([]Kind{Fourier, HalfFourier}[variant%2], n, variant&2 != 0)
			if variant >= 4 {
				l.Modes, l.Scale = 1+r.IntN(l.Modes), 0.75
			}
			if !testing.Short() || r.IntN(4) == 0 {
				check(t, r, l, 1)
			}
		}
	}
}

func TestEveryKindWithEveryOption(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	lengths := []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 16, 17, 22, 32, 33, 48, 64, 67, 68, 100}
	if testing.Short() {
		lengths = []int{1, 2, 16, 67}
	}
	for kind := range HalfFourier + 1 {
		for _, n := range lengths {
			for variant := 0; variant < 4 && kind.Period(n) > 0; variant++ {
				l := whole(kind, n, variant%2 == 0)
				if l.Orthogonal = r.IntN(2) == 0; variant >= 2 {
					l.Modes, l.Scale = l.Modes-r.IntN(l.Modes)/2, 0.75
				}
				check(t, r, l, []int{3, 16, 37, 70}[r.IntN(4)])
			}
		}
	}
}
