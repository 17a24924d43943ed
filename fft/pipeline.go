package fft

import (
	"errors"
	"fmt"

	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// pipeline is one direction of a plan.
type pipeline struct {
	comm   *world.Comm
	verb   world.Verb
	stages []stage // none once the plan is closed
	work   int     // bytes in the largest array between two stages
	shared *workspace

	dstLen, srcLen int
	dstIsDense     bool     // it has no ghost cells to keep, so it may serve for landing until the last stage
	dsts, srcs     [][]byte // during a call
}

func runAll[D, S any](p *pipeline, dsts [][]D, srcs [][]S) (err error) {
	if len(dsts) != len(srcs) {
		return p.fail(fmt.Errorf("there are %d destinations but %d sources", len(dsts), len(srcs)))
	}
	defer p.forget()
	if p.srcs, err = engine.AppendFields(p.srcs[:0], srcs, "source", p.srcLen, 1); err != nil {
		return p.fail(err)
	}
	if p.dsts, err = engine.AppendFields(p.dsts[:0], dsts, "destination", p.dstLen, 1); err != nil {
		return p.fail(err)
	}
	if err := engine.CheckOverlap(p.comm, p.dsts, p.srcs); err != nil {
		return p.fail(err)
	}
	for i := range p.dsts {
		if err := p.run(p.dsts[i], p.srcs[i]); err != nil {
			return err
		}
	}
	return nil
}

func runInPlace[T any](p *pipeline, data []T, length int) (err error) {
	defer p.forget()
	if p.dsts, err = engine.AppendFields(p.dsts[:0], [][]T{data}, "array", length, 1); err != nil {
		return p.fail(err)
	}
	if err := engine.CheckOverlap(p.comm, p.dsts, [][]byte{nil}); err != nil {
		return p.fail(err)
	}
	return p.run(p.dsts[0], p.dsts[0])
}

func (p *pipeline) fail(err error) error { return p.comm.Fail(p.verb, err) }

func (p *pipeline) close() { p.stages, p.shared = nil, nil }

func (p *pipeline) forget() {
	clear(p.dsts)
	clear(p.srcs)
}

// run takes one field through the stages, by way of scratch memory. The first stage is done with src before any other writes dst.
func (p *pipeline) run(dst, src []byte) (err error) {
	scratch, stages := p.comm.Scratch(), p.stages
	switch {
	case stages == nil:
		return p.fail(errors.New("the plan is closed"))
	case len(stages) == 1 && mem.Overlap(dst, src):
		stages = []stage{{run: copyStage}, stages[0]}
	}
	defer p.comm.Within(p.verb, len(p.dsts)).End()
	for i, s := range stages {
		last, out, landing := i == len(stages)-1, dst, dst
		if !last {
			if out, err = scratch.Take(p.work); err != nil {
				return p.fail(err)
			}
		}
		lent := s.landing > 0 && (last || !p.dstIsDense || s.landing > len(dst))
		if lent {
			if landing, err = scratch.Take(s.landing); err != nil {
				return p.fail(err)
			}
		}
		if err := s.run(out, src, landing); err != nil {
			return err
		}
		if lent {
			scratch.Give(landing)
		}
		if i > 0 {
			scratch.Give(src)
		}
		src = out
	}
	return p.comm.Err()
}

func copyStage(dst, src, _ []byte) error {
	copy(dst, src)
	return nil
}
