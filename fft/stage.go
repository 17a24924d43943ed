package fft

import (
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
)

// stage goes from one array to the next. It needs a third, of landing bytes, for what it cannot read where it lies.
type stage struct {
	run     func(dst, src, landing []byte) error
	landing int
}

// mover is a plan of the engine's that some stage runs.
type mover interface {
	Stats() engine.Stats
	Close() error
}

// localStage is a sweep of this rank's own array.
func localStage(s *sweep) stage {
	return stage{run: func(dst, src, _ []byte) error {
		for i := range s.sources {
			s.sources[i].data = src
		}
		s.run(dst)
		return nil
	}}
}

// transposeStage is one direction of a transpose.
func transposeStage[T any](t *grid.Transpose[T], reverse bool) stage {
	move := t.Forward
	if reverse {
		move = t.Reverse
	}
	return stage{run: func(dst, src, _ []byte) error { return move(mem.Slice[T](dst), mem.Slice[T](src)) }}
}
