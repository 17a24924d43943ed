package fft

import (
	"fmt"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/engine"
	kernel "github.com/riffle-go/riffle/internal/kernel/fft"
)

// Kind is the transform along one axis.
type Kind uint8

// The kinds. The cosine and sine transforms are those of scipy.fft.dct and scipy.fft.dst with that type.
const (
	Fourier = Kind(kernel.Fourier)
	None    = Kind(kernel.Identity)
	DCT1    = Kind(kernel.DCT1)
	DCT2    = Kind(kernel.DCT2)
	DCT3    = Kind(kernel.DCT3)
	DCT4    = Kind(kernel.DCT4)
	DST1    = Kind(kernel.DST1)
	DST2    = Kind(kernel.DST2)
	DST3    = Kind(kernel.DST3)
	DST4    = Kind(kernel.DST4)
)

// String returns the constant's name, such as "DCT2".
func (k Kind) String() string {
	switch {
	case k == Fourier:
		return "Fourier"
	case k == None:
		return "None"
	case k <= DCT4:
		return fmt.Sprint("DCT", int(k-DCT1)+1)
	case k <= DST4:
		return fmt.Sprint("DST", int(k-DST1)+1)
	}
	return fmt.Sprintf("Kind(%d)", uint8(k))
}

// Scaling says which direction carries the factor that makes a round trip exact, as NumPy's norm does.
type Scaling uint8

// The scalings.
const (
	Backward Scaling = iota // the inverse does
	Ortho                   // each carries its square root, and the transform keeps lengths
	Forward                 // the forward transform does
	Unscaled                // neither does, as in FFTW
)

type settings struct {
	kinds     []Kind
	scaling   Scaling
	modes     []int
	twoThirds bool
	spectrum  *grid.Layout
}

func option(apply func(*settings)) riffle.Option { return engine.Setting[settings](apply) }

// Kinds gives the transform along each axis. The default is [Fourier] on all, or [DCT2] for [NewRealToReal].
func Kinds(kinds ...Kind) riffle.Option {
	return option(func(s *settings) { s.kinds = append([]Kind{}, kinds...) })
}

// Norm sets the scaling. The default is [Backward].
func Norm(scaling Scaling) riffle.Option { return option(func(s *settings) { s.scaling = scaling }) }

// Into puts the spectrum in a layout of the caller's. That costs a transpose, unless the layout
// has the boxes and the fastest axis that the plan would choose.
func Into(spectrum *grid.Layout) riffle.Option {
	return option(func(s *settings) { s.spectrum = spectrum })
}

// Modes keeps only the lowest modes on each axis, as many as an axis of that many points has. The others are neither stored nor sent:
// the forward transform drops them, and the inverse takes them as zero. For 3/2 padding, give the layout half as many
// points again as there are modes. The scaling is still that of the points.
func Modes(counts ...int) riffle.Option {
	return option(func(s *settings) { s.modes = append([]int{}, counts...) })
}

// TwoThirds is [Modes] for the 2/3 rule: a Fourier axis of n points keeps the wavenumbers k with 3|k| < n.
func TwoThirds() riffle.Option { return option(func(s *settings) { s.twoThirds = true }) }
