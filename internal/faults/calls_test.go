//go:build linux

package faults

import (
	"math"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/gs"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/route"
)

var calls = slices.Concat(
	plainCalls, typed(rootCalls[float64]("short", edge), rootCalls[float32]("short", edge)),
	typed(rootCalls[float64]("long", 4*items), rootCalls[float32]("long", 4*items)), typed(gridCalls[float64](), gridCalls[float32]()),
	typed(routeCalls[float64](), routeCalls[float32]()), typed(gsCalls[float64](), gsCalls[float32]()),
	typed(fftCalls[float64, complex128](), fftCalls[float32, complex64]()), sparseCalls(), fileCalls, typed(npyCalls[float64](), npyCalls[float32]()))

// typed joins the same calls for two element types, of which the culprit may use the second.
func typed(usual, other []call) []call {
	for i := range usual {
		usual[i].prepare = either(usual[i].prepare, other[i].prepare)
	}
	return usual
}

// with is for a call that needs one thing prepared.
func with[P any](prepare func(*scene) func() P, f func(*scene, P) error) func(*scene) func() error {
	return func(s *scene) func() error {
		pick := prepare(s)
		return func() error { return f(s, pick()) }
	}
}

// Parts of these sizes are too large to go at Start in one message, so the calls take their usual paths.
const edge, items = 48, 600

func rows(s *scene) *grid.Layout {
	return keep(s, "rows", func() *grid.Layout { return Must(grid.New(s.Comm, []int{edge, edge}, grid.Whole(1))) })
}

func columns(s *scene) *grid.Layout {
	return keep(s, "columns", func() *grid.Layout { return Must(rows(s).Pencil(0, grid.Order(1, 0))) })
}

// layouts picks a layout with ghosts, or one of another shape.
func layouts(s *scene) func() *grid.Layout {
	return keep(s, "layouts", func() func() *grid.Layout {
		of := func(n int) *grid.Layout {
			return Must(grid.New(s.Comm, []int{edge, n}, grid.Whole(1), grid.Ghosts(3), grid.Periodic(0, 1)))
		}
		usual, other := of(edge), of(edge+1)
		return func() *grid.Layout { return unless(s, otherShape, usual, other) }
	})
}

func counting[T int | int64](n int, modulus T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(i) % modulus
	}
	return values
}

func destRanks(s *scene) []int { return list(s, counting(items, unless(s, badValue, ranks, ranks+1))) }

func routes(s *scene) func() *route.Plan {
	return keep(s, "routes", func() func() *route.Plan {
		return plans(s, func() (*route.Plan, error) { return route.New(s.Comm, counting(items, ranks), s.method) })
	})
}

func gsPlans(s *scene) func() *gs.Plan {
	return keep(s, "gs", func() func() *gs.Plan {
		return plans(s, func() (*gs.Plan, error) { return gs.New(s.Comm, counting[int64](items, items/2), s.method) })
	})
}

var plainCalls = []call{
	{"riffle.Barrier", "", plain(func(s *scene) error { return s.Barrier() })},
	{"riffle.Split", "", plain(func(s *scene) error { return second(s.Split(s.Rank()%2, 0)) })},
	{"riffle.Alloc", "", plain(func(s *scene) error {
		return second(riffle.Alloc[int](s.Comm, unless(s, badValue, unless(s, tooLarge, items, math.MaxInt/2), -1)))
	})},
	{"riffle.Free", "", func(s *scene) func() error {
		block := Must(riffle.Alloc[byte](s.Comm, items))
		return func() error {
			return riffle.Free(s.Comm, unless(s, freedDestination, unless(s, busyDestination, block, s.busy), s.freed))
		}
	}},
	{"riffle.Summarize", "", plain(func(s *scene) error { return second(riffle.Summarize(s.Comm)) })},
	{"riffle.SpreadOf", "", plain(func(s *scene) error {
		return second(riffle.SpreadOf(s.Comm, riffle.Stats{Measured: !s.is(unmeasured)}))
	})},

	{"grid.New", "", plain(func(s *scene) error {
		return second(grid.New(s.Comm, []int{s.size(edge), edge}, grid.Whole(unless(s, badValue, 1, 2))))
	})},
	{"grid.Pencil", "", with(layouts, func(s *scene, l *grid.Layout) error { return second(l.Pencil(unless(s, badValue, 0, 2))) })},
	{"grid.FromBox", "", plain(func(s *scene) error {
		return second(grid.FromBox(s.Comm, []int{s.size(ranks)}, grid.Box{Start: []int{s.Rank()}, Size: []int{1}}))
	})},

	{"route.New", "", plain(func(s *scene) error { return second(route.New(s.Comm, destRanks(s), s.option())) })},
	{"route.New", "with DestIDs", plain(func(s *scene) error {
		return second(route.New(s.Comm, counting(items, ranks), route.DestIDs(list(s, counting(items, items))), s.option()))
	})},
	{"route.FromGlobal", "", plain(func(s *scene) error {
		numbers := list(s, counting[int64](items, unless[int64](s, badValue, edge, items)))
		return second(route.FromGlobal(s.Comm, numbers, route.ChooseBlocks(int64(s.size(edge)), ranks, 1), s.option()))
	})},
	{"route.Plan.Replan", "", func(s *scene) func() error {
		r := Must(route.New(s.Comm, nil))
		return func() error {
			if s.is(closedPlan) {
				Check(r.Close())
			}
			return r.Replan(destRanks(s), s.option())
		}
	}},
	{"gs.New", "", plain(func(s *scene) error { return second(gs.New(s.Comm, list(s, counting[int64](items, edge)), s.option())) })},
	{"gs.Apply", "Multiplicities", with(gsPlans, func(_ *scene, g *gs.Plan) error { return second(g.Multiplicities()) })},
}

func rootCalls[T riffle.Float](form string, n int) []call {
	return []call{
		{"riffle.Broadcast", form, plain(func(s *scene) error { return riffle.Broadcast(s.Comm, read[T](s, s.size(n)), s.root()) })},
		{"riffle.AllReduce", form, plain(func(s *scene) error { return riffle.AllReduce(s.Comm, written[T](s, s.size(n)), s.op()) })},
		{"riffle.ExclusiveScan", form, plain(func(s *scene) error { return riffle.ExclusiveScan(s.Comm, written[T](s, s.size(n)), s.op()) })},
		{"riffle.AllGather", form, plain(func(s *scene) error {
			return riffle.AllGather(s.Comm, destination[T](s, ranks*s.size(n)), source[T](s, s.size(n)))
		})},
		{"riffle.ExactSum", form, plain(func(s *scene) error { return second(riffle.ExactSum(s.Comm, read[T](s, n))) })},
		{"riffle.ExactDot", form, plain(func(s *scene) error { return second(riffle.ExactDot(s.Comm, make([]T, n), source[T](s, n))) })},
	}
}

func gridCalls[T riffle.Float]() []call {
	const n = edge * edge / ranks
	type transpose = *grid.Transpose[T]
	transposes := func(s *scene) func() transpose {
		return plans(s, func() (transpose, error) { return grid.NewTranspose[T](columns(s), rows(s), s.method) })
	}
	inPlaces := func(s *scene) func() *grid.InPlace[T] {
		return plans(s, func() (*grid.InPlace[T], error) { return grid.NewInPlace[T](columns(s), rows(s), s.method) })
	}
	const padded = (edge/ranks + 6) * (edge + 6)
	halos := func(s *scene) func() *grid.Halo[T] {
		l := keep(s, "ghosts", func() *grid.Layout {
			return Must(grid.New(s.Comm, []int{edge, edge}, grid.Whole(1), grid.Ghosts(3), grid.Periodic(0, 1)))
		})
		return plans(s, func() (*grid.Halo[T], error) { return grid.NewHalo[T](l, s.method) })
	}
	const forward, reverse, update, accumulate = "grid.Transpose.Forward", "grid.Transpose.Reverse", "grid.Halo.Update", "grid.Halo.Accumulate"
	return []call{
		{"grid.FastestPencils", "", plain(func(s *scene) error {
			return second(grid.FastestPencils[T](s.Comm, []int{s.size(6), 6}, 1, s.option()))
		})},
		{"grid.Scatter", "", with(layouts, func(s *scene, l *grid.Layout) error {
			local, global := pair[T, T](s, l.Len(), edge*edge)
			return grid.Scatter(l, local, global, s.root(), s.option())
		})},
		{"grid.Gather", "", with(layouts, func(s *scene, l *grid.Layout) error {
			global, local := pair[T, T](s, edge*edge, l.Len())
			return grid.Gather(l, global, local, s.root(), s.option())
		})},
		{"grid.NewTranspose", "", with(layouts, func(s *scene, l *grid.Layout) error { return second(grid.NewTranspose[T](l, l, s.option())) })},
		{"grid.NewInPlace", "", with(layouts, func(s *scene, l *grid.Layout) error { return second(grid.NewInPlace[T](l, l, s.option())) })},
		{"grid.NewHalo", "", with(layouts, func(s *scene, l *grid.Layout) error { return second(grid.NewHalo[T](l, s.option())) })},

		{forward, "", with(transposes, func(s *scene, t transpose) error { return t.Forward(pair[T, T](s, n, n)) })},
		{reverse, "", with(transposes, func(s *scene, t transpose) error { return t.Reverse(pair[T, T](s, n, n)) })},
		{forward, "All", with(transposes, func(s *scene, t transpose) error { return t.ForwardAll(pairs[T, T](s, n, n)) })},
		{reverse, "All", with(transposes, func(s *scene, t transpose) error { return t.ReverseAll(pairs[T, T](s, n, n)) })},
		{forward, "Start", with(transposes, func(s *scene, t transpose) error { return s.finish(t)(t.StartForward(pair[T, T](s, n, n))) })},
		{reverse, "Start", with(transposes, func(s *scene, t transpose) error { return s.finish(t)(t.StartReverse(pair[T, T](s, n, n))) })},
		{forward, "StartAll", with(transposes, func(s *scene, t transpose) error { return s.finish(t)(t.StartForwardAll(pairs[T, T](s, n, n))) })},
		{reverse, "StartAll", with(transposes, func(s *scene, t transpose) error { return s.finish(t)(t.StartReverseAll(pairs[T, T](s, n, n))) })},
		{"grid.InPlace.Forward", "", with(inPlaces, func(s *scene, p *grid.InPlace[T]) error { return p.Forward(destination[T](s, n)) })},
		{"grid.InPlace.Reverse", "", with(inPlaces, func(s *scene, p *grid.InPlace[T]) error { return p.Reverse(destination[T](s, n)) })},
		{update, "", with(halos, func(s *scene, h *grid.Halo[T]) error { return h.Update(fields[T](s, padded)...) })},
		{accumulate, "", with(halos, func(s *scene, h *grid.Halo[T]) error { return h.Accumulate(fields[T](s, padded)...) })},
		{update, "Start", with(halos, func(s *scene, h *grid.Halo[T]) error { return s.finish(h)(h.StartUpdate(fields[T](s, padded)...)) })},
		{accumulate, "Start", with(halos, func(s *scene, h *grid.Halo[T]) error { return s.finish(h)(h.StartAccumulate(fields[T](s, padded)...)) })},
	}
}

func routeCalls[T riffle.Float]() []call {
	one := func(s *scene, r *route.Plan) (_ *route.Plan, dst, src []T, stride int) {
		dst, src = pair[T, T](s, items*s.stride(), items*s.stride())
		return r, dst, src, s.stride()
	}
	all := func(s *scene, r *route.Plan) (_ *route.Plan, dsts, srcs [][]T, stride int) {
		dsts, srcs = pairs[T, T](s, items*s.stride(), items*s.stride())
		return r, dsts, srcs, s.stride()
	}
	reducing := func(s *scene, r *route.Plan) (*route.Plan, riffle.Op, []T, []T, int) {
		_, dst, src, stride := one(s, r)
		return r, s.op(), dst, src, stride
	}
	ragged := func(s *scene, r *route.Plan) (*route.Plan, *route.Ragged[T], route.Ragged[T]) {
		src := route.Ragged[T]{Offsets: list(s, counting(items+1, items+1)), Values: source[T](s, items)}
		return r, &route.Ragged[T]{Values: unless(s, overlap, written[T](s, items), src.Values)}, src
	}
	const forward, reverse, reduce = "route.Forward", "route.Reverse", "route.Reduce"
	return []call{
		{forward, "", with(routes, func(s *scene, r *route.Plan) error { return route.Forward(one(s, r)) })},
		{reverse, "", with(routes, func(s *scene, r *route.Plan) error { return route.Reverse(one(s, r)) })},
		{reduce, "", with(routes, func(s *scene, r *route.Plan) error { return route.Reduce(reducing(s, r)) })},
		{forward, "All", with(routes, func(s *scene, r *route.Plan) error { return route.ForwardAll(all(s, r)) })},
		{reverse, "All", with(routes, func(s *scene, r *route.Plan) error { return route.ReverseAll(all(s, r)) })},
		{forward, "Start", with(routes, func(s *scene, r *route.Plan) error { return s.finish(r)(route.StartForward(one(s, r))) })},
		{reverse, "Start", with(routes, func(s *scene, r *route.Plan) error { return s.finish(r)(route.StartReverse(one(s, r))) })},
		{reduce, "Start", with(routes, func(s *scene, r *route.Plan) error { return s.finish(r)(route.StartReduce(reducing(s, r))) })},
		{forward, "StartAll", with(routes, func(s *scene, r *route.Plan) error { return s.finish(r)(route.StartForwardAll(all(s, r))) })},
		{reverse, "StartAll", with(routes, func(s *scene, r *route.Plan) error { return s.finish(r)(route.StartReverseAll(all(s, r))) })},
		{"route.ForwardRagged", "", with(routes, func(s *scene, r *route.Plan) error { return route.ForwardRagged(ragged(s, r)) })},
		{"route.ReverseRagged", "", with(routes, func(s *scene, r *route.Plan) error { return route.ReverseRagged(ragged(s, r)) })},
		{"route.Send", "", plain(func(s *scene) error {
			return second(route.Send(s.Comm, destRanks(s), source[T](s, items*s.stride()), s.stride(), s.option()))
		})},
		{"route.Number", "", plain(func(s *scene) error {
			_, _, err := route.Number(s.Comm, read[T](s, items), unless(s, badValue, s.stride(), 0), s.option())
			return err
		})},
	}
}

func gsCalls[T riffle.Float]() []call {
	interleaved := func(s *scene) func() *gs.Plan {
		pick := gsPlans(s)
		return func() *gs.Plan { return pick().Interleaved(s.stride()) }
	}
	of := func(s *scene) [][]T { return fields[T](s, items*s.stride()) }
	return []call{
		{"gs.Apply", "", with(interleaved, func(s *scene, g *gs.Plan) error { return gs.Apply(g, s.op(), of(s)...) })},
		{"gs.Reduce", "", with(interleaved, func(s *scene, g *gs.Plan) error { return gs.Reduce(g, s.op(), of(s)...) })},
		{"gs.Broadcast", "", with(interleaved, func(s *scene, g *gs.Plan) error { return gs.Broadcast(g, of(s)...) })},
		{"gs.Apply", "Start", with(interleaved, func(s *scene, g *gs.Plan) error { return s.finish(g)(gs.StartApply(g, s.op(), of(s)...)) })},
		{"gs.Reduce", "Start", with(interleaved, func(s *scene, g *gs.Plan) error { return s.finish(g)(gs.StartReduce(g, s.op(), of(s)...)) })},
		{"gs.Broadcast", "Start", with(interleaved, func(s *scene, g *gs.Plan) error { return s.finish(g)(gs.StartBroadcast(g, of(s)...)) })},
	}
}
