package fft

import (
	"slices"

	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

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

// tradeStage starts with a sweep whose sources are the arrays that this rank has written. It sends those, and gives the sweep its own share of its team's.
func (p *planner) tradeStage(s *sweep, writer, reader hop, verb world.Verb) (stage, error) {
	t := &trade{sweep: s, float: p.options.Float, self: p.comm.Rank(), exchange: engine.Exchange{Verb: verb, Stride: 1, Borrow: true}}
	link := func(side *engine.Side, peer, start, bytes int) {
		if peer != t.self && bytes > 0 {
			side.Links = append(side.Links, engine.Link{Peer: peer, Selection: &engine.Run{Start: start / t.float, Count: bytes / t.float}})
			side.Len = max(side.Len, (start+bytes)/t.float)
		}
	}
	var sent, landed engine.Side
	for _, to := range s.sources {
		if link(&sent, to.rank, to.origin, to.bytes); to.rank == t.self {
			t.ownStart = to.origin
		}
	}
	s.sources = nil
	for _, m := range reader.team {
		if points := m.shares[reader.axis].size; points > 0 && !reader.empty() {
			from := part{array: p.written(writer, reader, reader.size[writer.axis], points), rank: m.rank, points: points}
			link(&landed, m.rank, mem.RoundUp(landed.Len*t.float, cacheLine), from.bytes)
			s.sources = append(s.sources, from)
		}
	}
	for _, side := range []engine.Side{sent, landed} {
		slices.SortFunc(side.Links, func(a, b engine.Link) int { return a.Peer - b.Peer })
	}
	var err error
	if t.plan, err = engine.NewPlan(p.comm, world.FFTNew, p.settings, sent, landed); err != nil {
		return stage{}, err
	}
	p.movers = append(p.movers, t)
	err = t.plan.Tune(world.FFTNew)
	isFar := func(l engine.Link) bool { return !p.comm.Memory().Near(p.comm.WorldRank(l.Peer)) }
	if t.plan.Stats().Method != engine.Auto || slices.ContainsFunc(landed.Links, isFar) {
		return t.stage(landed.Len * t.float), err
	}
	p.shared.idleBytes = max(p.shared.idleBytes, landed.Len*t.float)
	t.readsInPlace = true
	return t.stage(0), err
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
	err = engine.Visit(request, t.visit)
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
