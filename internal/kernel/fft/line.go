package fft

// Kind is a transform of one line. The real-to-real kinds have SciPy's definitions.
type Kind uint8

// The kinds.
const (
	Fourier Kind = iota
	Identity
	DCT1
	DCT2
	DCT3
	DCT4
	DST1
	DST2
	DST3
	DST4
	// HalfFourier goes from real points to the modes from 0 up.
	HalfFourier
)

// Period returns the length of the periodic line that one of n points stands for, which is
// the factor by which an unscaled round trip multiplies it.
func (k Kind) Period(n int) int {
	switch k {
	case Identity:
		return 1
	case Fourier, HalfFourier:
		return n
	case DCT1:
		return 2 * (n - 1)
	case DST1:
		return 2 * (n + 1)
	default:
		return 2 * n
	}
}

// inverse returns the real-to-real kind that undoes k.
func (k Kind) inverse() Kind {
	switch k {
	case DCT2, DST2:
		return k + 1
	case DCT3, DST3:
		return k - 1
	default:
		return k
	}
}

// Line says what happens to each line.
type Line struct {
	Kind   Kind
	Points int
	// Modes is the length of the line's spectrum. If that is short of the whole, the highest modes are dropped
	// on the way forward and taken as zero on the way back.
	Modes      int
	Inverse    bool
	Orthogonal bool // weigh the ends of a real-to-real line so that its matrix is orthogonal but for a factor
	Scale      float64
}

// Wavenumber returns the signed wavenumber of mode i of a [Fourier] line, in NumPy's order.
func Wavenumber(i, modes int) int {
	if 2*i >= modes {
		return i - modes
	}
	return i
}

// place returns where mode i lies in the whole spectrum.
func (l Line) place(i int) int {
	if l.Kind == Fourier {
		return (Wavenumber(i, l.Modes) + l.Points) % l.Points
	}
	return i
}
