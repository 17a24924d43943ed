package fft

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/engine"
	kernel "github.com/riffle-go/riffle/internal/kernel/fft"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// NewComplex plans the transform of a complex array, as numpy.fft.fftn and ifftn do it.
// It is collective, and all ranks pass the same type, layout and options.
func NewComplex[C Complex](l *grid.Layout, options ...riffle.Option) (*Plan[C, C], error) {
	return newPlan[C, C](complexToComplex, mem.Sizeof[C]()/2, l, options)
}

// NewReal plans the transform of a real array, as numpy.fft.rfftn and irfftn do it. On the last [Fourier] axis, of n points,
// the spectrum has only the n/2+1 modes from 0 up. R and C have the same precision. It is collective, as [NewComplex] is.
func NewReal[R Real, C Complex](l *grid.Layout, options ...riffle.Option) (*Plan[R, C], error) {
	return newPlan[R, C](realToComplex, mem.Sizeof[R](), l, options)
}

// NewRealToReal plans cosine and sine transforms of a real array, as scipy.fft.dctn and dstn do them.
// It is collective, as [NewComplex] is.
func NewRealToReal[R Real](l *grid.Layout, options ...riffle.Option) (*Plan[R, R], error) {
	return newPlan[R, R](realToReal, mem.Sizeof[R](), l, options)
}

func newPlan[P, S Element](f family, float int, l *grid.Layout, options []riffle.Option) (*Plan[P, S], error) {
	if l == nil {
		return nil, errors.New("fft.New: the layout is nil")
	}
	comm := (*world.Comm)(l.Comm())
	span := engine.SetUp(comm, world.FFTNew, options)
	defer span.End()
	var s settings
	common, err := engine.Settle(options, &s)
	problem, problemErr := newProblem(f, l.Shape(), s)
	if err = cmp.Or(err, problemErr); err == nil {
		err = problem.checkSpectrum(l, s.spectrum)
	}
	if f == realToComplex && mem.Sizeof[S]() != 2*float {
		err = fmt.Errorf("the types are %T and %T, want the same precision", *new(P), *new(S))
	}
	args := fmt.Sprintf("%T to %T, %s into %s, kinds %v, scaling %d, modes %v, %v",
		*new(P), *new(S), describe(l), describe(s.spectrum), s.kinds, s.scaling, problem.spectrumShape(), common)
	if err := comm.Agree(world.FFTNew, args, err); err != nil {
		return nil, err
	}

	p := &Plan[P, S]{comm: comm, lines: problem.lines, points: l, spectrum: s.spectrum, account: span.Account()}
	b := &planner{problem: problem, comm: comm, settings: common, item: mem.Sizeof[S](), shared: &workspace{}}
	b.common = slices.DeleteFunc(slices.Clone(options), func(o riffle.Option) bool {
		_, own := o.(engine.Setting[settings])
		return own
	})
	b.options = kernel.Options{Level: comm.Level(), Float: float, Real: f == realToReal}
	err = p.build(b, f)
	if p.movers = b.movers; err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// describe tells layouts apart in the same words on every rank.
func describe(l *grid.Layout) string {
	if l == nil {
		return "the default"
	}
	return fmt.Sprintf("shape %v in order %v with boxes %08x", l.Shape(), l.Order(), crc32.ChecksumIEEE(fmt.Append(nil, boxesOf(l))))
}

// build plans both directions: a tour, with a transpose at either end where the caller's layout does not suit it.
func (p *Plan[P, S]) build(b *planner, f family) error {
	start, t, err := startFor(b.problem, p.points, f == realToComplex)
	if err != nil {
		return err
	}
	end := p.spectrum
	if !b.chooseLanes(t, start, end) {
		if end, err = grid.FromBox(start.Comm(), b.spectrumShape(), t.boxes[p.comm.Rank()], grid.Order(t.settleOrder(start.Order())...)); err != nil {
			return err
		}
		p.spectrum = cmp.Or(p.spectrum, end)
	}
	enter, unenter, err := transposes[P](b, start, p.points)
	if err != nil {
		return err
	}
	leave, unleave, err := transposes[S](b, p.spectrum, end)
	if err != nil {
		return err
	}

	first, last := arrayOf(start, mem.Sizeof[P]()), arrayOf(end, mem.Sizeof[S]())
	forward, err := b.stages(b.hops(t, false), world.FFTForward, last, first)
	if err != nil {
		return err
	}
	inverse, err := b.stages(b.hops(t, true), world.FFTInverse, first, last)
	way := func(verb world.Verb, to, from *grid.Layout, stages ...[]stage) pipeline {
		return pipeline{
			comm: p.comm, verb: verb, stages: slices.Concat(stages...), work: max(1, b.work, first.bytes, last.bytes), shared: b.shared,
			dstLen: to.Len(), srcLen: from.Len(), dstIsDense: to.Len() == to.Box().Len(),
		}
	}
	p.forward = way(world.FFTForward, p.spectrum, p.points, enter, forward, leave)
	p.inverse = way(world.FFTInverse, p.points, p.spectrum, unleave, inverse, unenter)
	return err
}

// transposes returns the stage between two layouts and the one back, or none if they are the same.
func transposes[T any](b *planner, to, from *grid.Layout) (there, back []stage, err error) {
	if to == from {
		return nil, nil, nil
	}
	t, err := grid.NewTranspose[T](to, from, b.common...)
	if err != nil {
		return nil, nil, err
	}
	b.movers = append(b.movers, t)
	return []stage{transposeStage(t, false)}, []stage{transposeStage(t, true)}, nil
}
