package fft

import (
	"unsafe"

	"github.com/riffle-go/riffle/internal/mem"
)

// The buffers of a [Tile] that hold whole lines.
const (
	before = iota
	after
	folding
	convolving
	lineBuffers
)

func lineBuffer[F float](t *Tile, buffer, n int) []number[F] {
	return mem.Slice[number[F]](grown(&t.lines[buffer], n*mem.Sizeof[number[F]]()))
}

// long is the [Pass] for a lone Fourier line. It works on the line in one run, which is the array's own if that can be.
type long[F float] struct {
	kernels
	Line
	length  int         // of the complex line that is transformed
	whole   int         // modes before any are dropped
	tangled []number[F] // for a halved real line, the own weights of the first half of the modes
	dft     func(dst, src []number[F], t *Tile)
}

func newLong[F float](l Line, o Options) *long[F] {
	p := &long[F]{kernels: kernelsFor(o.Level, o.Float), Line: l, length: l.Points, whole: l.Points}
	if l.Kind == HalfFourier {
		p.whole = l.Points/2 + 1
	}
	if l.Kind == HalfFourier && l.Points%2 == 0 {
		p.length, p.tangled = l.Points/2, mem.Make[number[F]](l.Points/4+1)
		for k := range p.tangled {
			own, _ := tangled(k, l.Points)
			p.tangled[k] = narrow[F](own, l.Inverse)
		}
		if l.Inverse {
			l.Scale *= 2
		}
	}
	p.dft = lineDFT[F](p.length, l.Inverse, l.Scale, o)
	return p
}

// narrow rounds a weight, and conjugates it for the way back.
func narrow[F float](z complex128, inverse bool) number[F] {
	if inverse {
		z = conj(z)
	}
	return number[F]{F(real(z)), F(imag(z))}
}

func (p *long[F]) Run(dst, src *Sheet, t *Tile) {
	points, modes, item := src, dst, mem.Sizeof[number[F]]()
	if p.Inverse {
		points, modes = dst, src
	}
	pointItem := item
	if p.Kind == HalfFourier {
		pointItem /= 2
	}
	points.check(p.Points, 1, pointItem, p.Inverse)
	modes.check(p.Modes, 1, item, !p.Inverse)

	widened := p.Kind == HalfFourier && p.tangled == nil
	x, inPoints := mem.Slice[number[F]](points.run(pointItem)), true
	if x == nil || widened {
		x, inPoints = lineBuffer[F](t, before, p.length), false
	}
	y, inModes := mem.Slice[number[F]](modes.run(item)), true
	if y == nil || widened || p.Modes < p.whole || p.Inverse && p.Kind == HalfFourier {
		y, inModes = lineBuffer[F](t, after, max(p.length, p.whole)), false
	}
	pitch := item * p.length / p.Points // of the points in x

	if p.Inverse {
		if !inModes {
			modes.copyLine(mem.Bytes(y), item, item, false)
			p.complete(y)
		}
		if p.dft(x, y[:p.length], t); !inPoints {
			points.copyLine(mem.Bytes(x), pointItem, pitch, true)
		}
		return
	}
	if widened {
		clear(x)
	}
	if !inPoints {
		points.copyLine(mem.Bytes(x), pointItem, pitch, false)
	}
	if p.dft(y[:p.length], x, t); p.tangled != nil {
		y[p.length] = y[0]
		p.untangle(y)
	}
	if negative := p.Modes / 2; p.Kind == Fourier && p.Modes < p.whole {
		copy(y[p.Modes-negative:], y[p.whole-negative:])
	}
	if !inModes {
		modes.copyLine(mem.Bytes(y), item, item, true)
	}
}

// complete turns the modes at the start of y into the whole spectrum of the complex line.
func (p *long[F]) complete(y []number[F]) {
	if negative := p.Modes / 2; p.Kind == Fourier {
		copy(y[p.whole-negative:], y[p.Modes-negative:p.Modes])
		clear(y[p.Modes-negative : p.whole-negative])
		return
	}
	clear(y[p.Modes:])
	if y[0].im = 0; p.tangled != nil {
		y[p.length].im = 0
		p.untangle(y)
		return
	}
	for k, z := range y[1:p.Modes] {
		y[p.length-1-k] = z.conj()
	}
}

// untangle applies the weights of [tangled], which add up to 1, in place. With their conjugates it goes the other way.
func (p *long[F]) untangle(y []number[F]) {
	for k, own := range p.tangled {
		low, high := y[k], y[p.length-k].conj()
		change := low.minus(high).times(own)
		y[p.length-k], y[k] = low.minus(change).conj(), high.plus(change)
	}
}

// run returns a sheet's only line, if it lies in one run.
func (s *Sheet) run(item int) []byte {
	if p := &s.Pieces[0]; len(s.Pieces) == 1 && p.Step == item {
		return p.Data[:p.Points*item]
	}
	return nil
}

// copyLine copies a sheet's only line to or from a buffer, in which its items are pitch bytes apart.
func (s *Sheet) copyLine(buffer []byte, item, pitch int, writing bool) {
	for i := range s.Pieces {
		p := &s.Pieces[i]
		switch own := buffer[:p.Points*pitch]; {
		case p.Step != item || pitch != item:
			turnAny(item, unsafe.Pointer(&own[0]), p.at(0), firstLine, p.Points, pitch, p.Step, writing)
		case writing:
			copy(p.Data, own)
		default:
			copy(own, p.Data)
		}
		buffer = buffer[p.Points*pitch:]
	}
}

var firstLine = []int{0}
