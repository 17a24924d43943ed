package fft

import (
	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
)

// Options say how a pass runs.
type Options struct {
	Level isa.Level
	Float int  // bytes in a real number: 4 or 8
	Real  bool // both ends hold real numbers, which only real-to-real kinds allow
	Lines int  // in each sheet, at least 1
	// Independent keeps real lines from sharing a complex one, where each gets the other's NaNs and rounding errors.
	Independent bool
	// Contiguous promises that each line's points, as opposed to its modes, lie in one run.
	Contiguous bool
	// Turning hints that the source's lines lie in runs, and the destination's side by side.
	Turning bool
}

// Pass transforms the lines of one sheet after another. It belongs to one goroutine.
type Pass interface {
	// Run transforms src's lines into dst, which must not overlap it. It panics if a sheet is too small.
	Run(dst, src *Sheet, t *Tile)
	// Fence orders all streaming stores before later stores.
	Fence()
}

// Tile is the memory that passes work in. One serves any number of them in turn.
type Tile struct {
	bytes []byte
	lines [lineBuffers][]byte
}

func grown(b *[]byte, n int) []byte {
	if len(*b) < n {
		*b = mem.Aligned(n)
	}
	return (*b)[:n]
}

// IsLong reports whether the line is folded into a sheet of shorter ones, if it is alone. If not, it fills one lane of a vector.
func (l Line) IsLong() bool {
	return l.Points >= longLine && (l.Kind == Fourier || l.Kind == HalfFourier)
}

// NewPass plans a transform.
func NewPass(l Line, o Options) Pass {
	switch {
	case o.Lines > 1 || !l.IsLong():
		return newTiled(l, o)
	case o.Float == 4:
		return newLong[float32](l, o)
	default:
		return newLong[float64](l, o)
	}
}
