package fft

import (
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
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

// trade is a sweep that reads its team's arrays, which the engine borrows for it.
type trade struct {
	*sweep
	plan         *engine.Plan
	exchange     engine.Exchange
	float        int         // bytes
	self         int         // this rank
	ownStart     int         // where its own share starts in its array
	places       map[int]int // each rank's, among the sources
	dst          []byte
	readsInPlace bool // all but the smallest shares stay where they lie
	visit        func([]engine.View)
}

func (t *trade) stage(landing int) stage {
	t.places = map[int]int{}
	for i, from := range t.sources {
		t.places[from.rank] = i
	}
	t.visit = func(views []engine.View) {
		for _, v := range views {
			t.sources[t.places[v.Peer]].data = v.Data
		}
		t.sweep.run(t.dst)
	}
	return stage{t.run, landing}
}

func (t *trade) run(dst, src, landing []byte) error {
	if t.readsInPlace {
		landing = t.shared.idleLanding()
	}
	start := startAs[float64]
	if t.float == 4 {
		start = startAs[float32]
	}
	request, err := start(t.plan, t.exchange, landing, src)
	if err != nil {
		return err
	}
	if i, ok := t.places[t.self]; ok {
		t.sources[i].data = src[t.ownStart:]
	}
	t.dst = dst
	err = request.Visit(t.visit)
	if t.dst = nil; err != nil {
		return err
	}
	return request.Wait()
}

func (t *trade) Stats() engine.Stats { return t.plan.Stats() }
func (t *trade) Close() error        { return t.plan.Close(world.FFTClose) }

// startAs tells the engine what the numbers are, which lossy compression needs to know.
func startAs[F Real](p *engine.Plan, x engine.Exchange, dst, src []byte) (engine.Request, error) {
	return engine.Start(p, x, [][]F{mem.Slice[F](dst)}, [][]F{mem.Slice[F](src)})
}
