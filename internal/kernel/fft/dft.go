package fft

import (
	"math"
	"slices"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
)

// dft returns the forward transform of x, by decimation in time.
func (p *program) dft(x []term) []term {
	n := len(x)
	radices := p.factor(n)
	if radices == nil {
		return p.bluestein(x)
	}
	order := []int{0}
	for _, radix := range radices {
		longer := make([]int, 0, radix*len(order))
		for residue := range radix {
			for _, i := range order {
				longer = append(longer, residue+radix*i)
			}
		}
		order = longer
	}
	shuffled := make([]term, n)
	for i, j := range order {
		shuffled[i] = x[j]
	}
	p.butterflies(radices[0], shuffled)

	done := radices[0]
	for _, radix := range radices[1:] {
		p.steps = append(p.steps, merge(n, done, radix))
		done *= radix
	}
	return rows(n)
}

// merge returns the step that joins each radix transforms of length done, in place.
func merge(n, done, radix int) step {
	s := step{radix: radix, from: make([]int, n), weights: make([]complex128, n)}
	size := done * radix
	for i := range n {
		k, q := i%size/radix, i%radix
		if s.from[i] = i - i%size + k + q*done; i < size {
			s.weights[i] = root(k*q, size)
		} else {
			s.weights[i] = s.weights[i-size]
		}
	}
	s.to = slices.Clone(s.from)
	return s
}

// factor returns the radices for a length, largest first since the first step needs no twiddles.
// It returns nil if a prime factor is too large.
func (p *program) factor(n int) (radices []int) {
	if n == 1 {
		return []int{1}
	}
	smooth := 1
	for prime := 2; prime <= maxOddRadix; prime++ {
		for ; n%prime == 0; n /= prime {
			if slices.Contains(p.radices, prime) {
				smooth *= prime
			} else {
				radices = append(radices, prime)
			}
		}
	}
	if n > 1 {
		return nil
	}
	slices.Reverse(radices)
	rest, _ := cheapest(smooth, p.radices)
	return append(radices, rest...)
}

// cheapest splits n into the fewest of some ascending radices and, among those, the most even.
func cheapest(n int, radices []int) (best []int, cost int) {
	const stepCost = 100
	if n == 1 {
		return nil, 0
	}
	cost = math.MaxInt / 2
	for i, radix := range radices {
		if n%radix != 0 {
			continue
		}
		if rest, c := cheapest(n/radix, radices[:i+1]); c+stepCost+radix < cost {
			best, cost = append([]int{radix}, rest...), c+stepCost+radix
		}
	}
	return best, cost
}

// bluestein makes a transform of any length into a convolution with a chirp, of a length that factors well.
func (p *program) bluestein(x []term) []term {
	n := len(x)
	chirp, filter := chirpAndFilter(n, p.level)
	padded := make([]term, len(filter))
	for j, c := range chirp {
		padded[j] = x[j].times(c)
	}
	product := p.dft(padded)
	for k, f := range filter {
		product[k] = product[k].times(f)
	}
	y := p.dft(mirrored(product))[:n]
	for k := range y {
		y[k] = y[k].times(chirp[k])
	}
	return y
}

// chirpAndFilter returns what multiplies a line before and after the convolution, and its spectrum in between.
func chirpAndFilter(n int, level isa.Level) (chirp, filter []complex128) {
	m := convolutionLength(2*n - 2) // the chirp is even, so its two ends may share a place
	chirp, filter = mem.Make[complex128](n), mem.Make[complex128](m)
	for j, square := 0, 0; j < n; j, square = j+1, (square+2*j+1)%(2*n) {
		chirp[j] = root(square, 2*n)
		filter[j], filter[(m-j)%m] = conj(chirp[j]), conj(chirp[j])
	}
	filter = transformOne(filter, level)
	for k, f := range filter {
		filter[k] = complex(real(f)/float64(m), imag(f)/float64(m))
	}
	return chirp, filter
}

// convolutionLength returns the first length from least on that is a power of two times a small odd number.
func convolutionLength(least int) int {
	best := math.MaxInt
	for _, m := range []int{1, 3, 5} {
		for m < least {
			m *= 2
		}
		best = min(best, m)
	}
	return best
}

// transformOne returns the DFT of one line, in double precision whatever the precision of the pass that needs it.
func transformOne(x []complex128, level isa.Level) []complex128 {
	const item = 16
	y := mem.Make[complex128](len(x))
	sheet := func(line []complex128) *Sheet {
		return &Sheet{Pieces: []Piece{{Data: mem.Bytes(line), Points: len(line), Step: item}}}
	}
	line := Line{Points: len(x), Modes: len(x), Scale: 1}
	NewPass(line, Options{Level: level, Float: item / 2, Lines: 1}).Run(sheet(y), sheet(x), new(Tile))
	return y
}

// mirrored returns x at minus each index. Its forward transform is x's backward one.
func mirrored(x []term) []term {
	y := slices.Clone(x)
	slices.Reverse(y[1:])
	return y
}

// root returns exp(-2πi·k/n) for k >= 0. The angle is folded into the first octant while it is still an exact fraction.
func root(k, n int) complex128 {
	eighths := 8 * (k % n)
	octant, rest := eighths/n, eighths%n
	if octant%2 == 1 {
		rest = n - rest
	}
	sin, cos := sincos(rest, n)
	if (octant+1)&2 != 0 {
		sin, cos = cos, sin
	}
	if (octant+2)&4 != 0 {
		cos = -cos
	}
	if octant < 4 {
		sin = -sin
	}
	return complex(cos, sin)
}

// sincos returns the sine and cosine of (π/4)·k/n, corrected for the rounding of that angle.
func sincos(k, n int) (sin, cos float64) {
	const quarter, quarterRest = math.Pi / 4, 3.061616997868383e-17 // what float64 drops of π/4
	fraction := float64(k) / float64(n)
	angle := float64(quarter * fraction)
	lost := math.FMA(quarter, fraction, -angle) + quarterRest*fraction + quarter*math.FMA(-fraction, float64(n), float64(k))/float64(n)
	sin, cos = math.Sincos(angle)
	return sin + lost*cos, cos - lost*sin
}

func conj(z complex128) complex128 { return complex(real(z), -imag(z)) }
