package fft

import (
	"errors"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/engine"
	kernel "github.com/riffle-go/riffle/internal/kernel/fft"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/world"
)

type (
	// Real is the type of a real array's values.
	Real = riffle.Float
	// Complex is the type of a complex array's values.
	Complex interface{ ~complex64 | ~complex128 }
	// Element is the type of a real or a complex array's values.
	Element interface{ Real | Complex }
)

// Plan transforms an array of P, its points, into a spectrum of S, and back.
//
// Its methods that transform are collective, and allocate nothing when repeated. They take any slices at least as long
// as their layouts' Len. Unless they are in place, they leave the source and all ghost cells as they are,
// and no destination may overlap a source or another destination.
type Plan[P, S Element] struct {
	comm             *world.Comm
	lines            []kernel.Line
	points, spectrum *grid.Layout
	forward, inverse pipeline
	movers           []mover
	account          *stats.Account
	closedStats      riffle.Stats
}

// Layout returns the layout of the points.
func (p *Plan[P, S]) Layout() *grid.Layout { return p.points }

// Spectrum returns the layout of the spectrum. Unless it came from [Into], it is as from [grid.FromBox], with no process grid.
func (p *Plan[P, S]) Spectrum() *grid.Layout { return p.spectrum }

// Wavenumbers returns the wavenumber at each of the spectrum's global indices along an axis. On a Fourier axis these are
// 0, 1, 2, ..., -2, -1, like numpy.fft.fftfreq(n, 1/n). On the halved axis of a real transform, and for other kinds, they are the indices.
func (p *Plan[P, S]) Wavenumbers(axis int) []int {
	k := make([]int, p.lines[axis].Modes)
	for i := range k {
		if k[i] = i; p.lines[axis].Kind == kernel.Fourier {
			k[i] = kernel.Wavenumber(i, len(k))
		}
	}
	return k
}

// Forward fills spectrum with the transform of u. It is collective.
func (p *Plan[P, S]) Forward(spectrum []S, u []P) error {
	return p.ForwardAll([][]S{spectrum}, [][]P{u})
}

// Inverse fills u with the inverse transform of spectrum. It is collective.
func (p *Plan[P, S]) Inverse(u []P, spectrum []S) error {
	return p.InverseAll([][]P{u}, [][]S{spectrum})
}

// ForwardAll is Forward for several fields, which share the scratch memory in turn. All ranks pass the same number of them.
// It is collective.
func (p *Plan[P, S]) ForwardAll(spectra [][]S, us [][]P) error {
	defer p.account.Begin(world.FFTForward, stats.Compute).End()
	return runAll(&p.forward, spectra, us)
}

// InverseAll is Inverse for several fields. It is collective.
func (p *Plan[P, S]) InverseAll(us [][]P, spectra [][]S) error {
	defer p.account.Begin(world.FFTInverse, stats.Compute).End()
	return runAll(&p.inverse, us, spectra)
}

// InPlaceLen returns the length of a slice that can hold this rank's points, or its spectrum.
func (p *Plan[P, S]) InPlaceLen() int {
	return max(p.points.Len(), p.spectrum.Len()*mem.Sizeof[S]()/mem.Sizeof[P]())
}

// SpectrumIn returns the spectrum that a slice of [Plan.InPlaceLen] holds, in the same memory. It panics if the slice is shorter.
func (p *Plan[P, S]) SpectrumIn(data []P) []S {
	return mem.Slice[S](mem.Bytes(data))[:p.spectrum.Len()]
}

// ForwardInPlace replaces the points at the start of data with their spectrum, which [Plan.SpectrumIn] returns.
// data has a length of at least [Plan.InPlaceLen]. It is collective.
func (p *Plan[P, S]) ForwardInPlace(data []P) error {
	defer p.account.Begin(world.FFTForward, stats.Compute).End()
	return runInPlace(&p.forward, data, p.InPlaceLen())
}

// InverseInPlace undoes ForwardInPlace. It is collective.
func (p *Plan[P, S]) InverseInPlace(data []P) error {
	defer p.account.Begin(world.FFTInverse, stats.Compute).End()
	return runInPlace(&p.inverse, data, p.InPlaceLen())
}

// Stats returns what the plan has done on this rank. The method is that of the last exchange planned.
func (p *Plan[P, S]) Stats() riffle.Stats {
	sum := p.closedStats
	for _, m := range p.movers {
		s := m.Stats()
		sum.Method, sum.Packed, sum.Compressed = s.Method, sum.Packed+s.Packed, sum.Compressed+s.Compressed
	}
	return engine.WithAccount(sum, p.account)
}

// Close frees the plan's memory. It is local.
func (p *Plan[P, S]) Close() (err error) {
	p.closedStats = p.Stats()
	for _, m := range slices.Backward(p.movers) {
		err = errors.Join(err, m.Close())
	}
	p.forward.close()
	p.inverse.close()
	p.movers = nil
	p.comm.Scratch().Trim()
	return err
}
