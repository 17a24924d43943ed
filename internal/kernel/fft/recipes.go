package fft

import (
	"math"
	"slices"
)

// compose returns the steps for a line. Every kind comes down to one complex DFT, which is half as long if a real line is halved.
func (p *program) compose(l Line, halved bool) []step {
	var y []term
	switch {
	case halved && l.Inverse:
		y = p.tangle(l)
	case halved:
		y = p.untangle(l)
	case l.Kind == HalfFourier && l.Inverse:
		y = p.fromHalves(l)
	case l.Kind == HalfFourier:
		y = p.toHalves(l)
	case l.Inverse:
		x := make([]term, l.Points)
		for i, t := range rows(l.Modes) {
			x[l.place(i)] = t
		}
		if l.Kind == Fourier {
			x = mirrored(x)
		}
		y = p.transform(l.Kind.inverse(), x, l.Orthogonal)
	default:
		all := p.transform(l.Kind, rows(l.Points), l.Orthogonal)
		for i := range l.Modes {
			y = append(y, all[l.place(i)])
		}
	}
	p.finish(y, l.Scale)
	return p.steps
}

// tangled returns the weights of mode k, and of the conjugate of mode n/2-k, that join two spectra: that of a real line
// of n points, and that of the complex line whose parts are its even and odd points. They go from the latter to the former.
func tangled(k, n int) (own, mirror complex128) {
	w := root(k, n)
	return complex((1+imag(w))/2, -real(w)/2), complex((1-imag(w))/2, real(w)/2)
}

func (p *program) untangle(l Line) []term {
	half := l.Points / 2
	z := p.dft(rows(half))
	return p.mix(l.Modes, func(k int) (x, y blend) {
		own, mirror := tangled(k, l.Points)
		other := z[(half-k)%half]
		return blend{term: z[k%half].times(own)}, blend{term{row: other.row}, conj(other.weight) * mirror}
	})
}

// tangle undoes untangle, and ignores the imaginary parts that fromHalves does.
func (p *program) tangle(l Line) []term {
	half := l.Points / 2
	return p.dft(mirrored(p.mix(half, func(k int) (x, y blend) {
		own, mirror := tangled(k, l.Points)
		x, y = blend{term: term{k, 2 * conj(own)}}, blend{term{row: half - k}, 2 * conj(mirror)}
		if k == 0 {
			x, y = blend{term{0, conj(own)}, conj(own)}, blend{term{half, conj(mirror)}, conj(mirror)}
		}
		if x.row >= l.Modes {
			x = blend{}
		}
		if y.row >= l.Modes {
			y = blend{}
		}
		return x, y
	})))
}

// toHalves parts the spectra of two real lines that were transformed as one. Mode k of each goes to rows 2k and 2k+1.
func (p *program) toHalves(l Line) []term {
	z := p.dft(rows(l.Points))
	return p.mix(2*l.Modes, func(i int) (x, y blend) {
		half := [2]complex128{0.5, -0.5i}[i%2]
		own, mirror := z[i/2].times(half), z[(l.Points-i/2)%l.Points].times(half)
		return blend{term: own}, blend{term{row: mirror.row}, conj(mirror.weight)}
	})
}

// fromHalves undoes toHalves. As in NumPy, the imaginary part of a mode that is its own mirror image is ignored.
func (p *program) fromHalves(l Line) []term {
	n := l.Points
	return p.dft(mirrored(p.mix(n, func(i int) (x, y blend) {
		k := min(i, n-i)
		var own, conjugate complex128
		switch {
		case k >= l.Modes:
			k = 0
		case k == 0 || 2*k == n:
			own, conjugate = 0.5, 0.5
		case k == i:
			own = 1
		default:
			conjugate = 1
		}
		return blend{term{2 * k, own}, conjugate}, blend{term{2*k + 1, 1i * own}, 1i * conjugate}
	})))
}

// transform returns a kind's transform of x. The real-to-real kinds have real matrices, so they keep a complex line's parts apart.
func (p *program) transform(kind Kind, x []term, orthogonal bool) []term {
	n, end := len(x), complex(1, 0)
	if orthogonal {
		end = math.Sqrt2
	}
	switch kind {
	case Fourier:
		return p.dft(x)
	case DCT1:
		x[0], x[n-1] = x[0].times(end), x[n-1].times(end)
		y := p.dft(slices.Concat(x, reversed(x[1:n-1])))[:n]
		y[0], y[n-1] = y[0].times(1/end), y[n-1].times(1/end)
		return y
	case DST1:
		odd := make([]term, 2*(n+1))
		for j, t := range x {
			odd[j+1], odd[2*n+1-j] = t.times(1i), t.times(-1i)
		}
		return p.dft(odd)[1 : n+1]
	case DCT2:
		y := p.dct2(x)
		y[0] = y[0].times(1 / end)
		return y
	case DCT3:
		x[0] = x[0].times(end)
		return p.dct3(x)
	case DCT4:
		return p.dct4(x)
	case DST2:
		return reversed(p.transform(DCT2, alternating(x), orthogonal))
	case DST3:
		return alternating(p.transform(DCT3, reversed(x), orthogonal))
	case DST4:
		return alternating(p.dct4(reversed(x)))
	default:
		return x
	}
}

// folded returns where point j of n goes when the even points come first, and the odd ones follow backwards.
func folded(j, n int) int {
	if j%2 == 0 {
		return j / 2
	}
	return n - 1 - j/2
}

func (p *program) dct2(x []term) []term {
	n, v := len(x), make([]term, len(x))
	for j, t := range x {
		v[folded(j, n)] = t
	}
	v = p.dft(v)
	return p.mix(n, func(k int) (x, y blend) { return cosine(v[k], v[(n-k)%n], root(k, 4*n)) })
}

func (p *program) dct3(x []term) []term {
	n, padded := len(x), slices.Concat(x, []term{{}})
	v := p.dft(p.mix(n, func(j int) (x, y blend) {
		w := root(j, 4*n)
		return blend{term: padded[j].times(w)}, blend{term: padded[n-j].times(1i * w)}
	}))
	y := make([]term, n)
	for k := range y {
		y[k] = v[folded(k, n)]
	}
	return y
}

func (p *program) dct4(x []term) []term {
	n, v := len(x), make([]term, len(x))
	for j, t := range alternating(x) {
		v[folded(j, n)] = t.times(root(folded(j, n), 2*n))
	}
	v = p.dft(v)
	return p.mix(n, func(k int) (x, y blend) { return cosine(v[k], v[n-1-k], root(2*k+1, 8*n)) })
}

// cosine joins the sums over a cosine's two exponentials.
func cosine(falling, rising term, w complex128) (x, y blend) {
	return blend{term: falling.times(w)}, blend{term: rising.times(conj(w))}
}

func reversed(x []term) []term {
	y := slices.Clone(x)
	slices.Reverse(y)
	return y
}

// alternating negates the odd terms.
func alternating(x []term) []term {
	y := slices.Clone(x)
	for j := 1; j < len(y); j += 2 {
		y[j] = y[j].times(-1)
	}
	return y
}
