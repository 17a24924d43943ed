package engine_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/engine"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/internal/world"
)

func TestMain(m *testing.M) {
	Programs{"paths": func(c *riffle.Comm) error { return checkPaths(c, true) }}.Serve()
	m.Run()
}

// everyone returns a side that has the same selection for every rank.
func everyone(c *riffle.Comm, items int, selection func() engine.Selection) engine.Side {
	side := engine.Side{Len: items}
	for peer := range c.Size() {
		side.Links = append(side.Links, engine.Link{Peer: peer, Selection: selection()})
	}
	return side
}

func numbered(c *riffle.Comm, n int, shared bool) []int {
	s := Buffer[int](c, n, shared)
	for i := range s {
		s[i] = c.Rank()*n + i
	}
	return s
}

// checkPaths sends a run from rank 0 to rank 1 between each kind of memory.
func checkPaths(c *riffle.Comm, private bool) error {
	for _, k := range []struct {
		items                int
		srcShared, dstShared bool
		want                 string
	}{{10, true, true, "message"}, {50000, true, true, "pull"}, {50000, true, false, "pull"}, {50000, false, true, "push"}, {50000, false, false, "ring"}} {
		var sides [2]engine.Side
		sides[c.Rank()] = engine.Side{Len: k.items, Links: []engine.Link{{Peer: 1 - c.Rank(), Selection: &engine.Run{Count: k.items}}}}
		src, dst := numbered(c, k.items, k.srcShared), numbered(c, k.items, k.dstShared)
		plan := Must(engine.NewPlan((*world.Comm)(c), world.RouteNew, engine.Settings{}, sides[0], sides[1]))
		Check(engine.Do(plan, engine.Exchange{Stride: 1, Verb: world.RouteForward}, [][]int{dst}, [][]int{src}))
		if !private && k.want != "message" {
			k.want = "pull"
		}
		if got := plan.LastPath(); got != k.want || dst[k.items-1] != k.items-1 {
			return fmt.Errorf("%+v took path %s and brought %d", k, got, dst[k.items-1])
		}
	}
	return nil
}

func TestEachPairTakesTheShortestPath(t *testing.T) {
	for _, topology := range Topologies[:2] {
		if err := topology.Run(t.Context(), 2, func(c *riffle.Comm) error { return checkPaths(c, topology.PrivateSlices) }); err != nil {
			t.Error(topology, err)
		}
	}
	EachLauncher(t, func(t *testing.T, l Launcher) {
		if out, err := l.Program(2, "paths"); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	})
}

// Every rank adds the transpose of its matrix into every rank's.
func TestBoxesReduce(t *testing.T) {
	for _, n := range []int{3, 150} {
		Each(t, 3, func(c *riffle.Comm) error {
			comm := (*world.Comm)(c)
			box := func(own, peer [2]int) func() engine.Selection {
				return func() engine.Selection {
					return engine.NewBox(comm.Level(), 8, 0, []engine.Axis{{Len: n, Own: own[0], Peer: peer[0]}, {Len: n, Own: own[1], Peer: peer[1]}})
				}
			}
			rows, columns := [2]int{n, 1}, [2]int{1, n}
			src, dst := numbered(c, n*n, c.Rank() == 1), slices.Repeat([]int{7}, n*n)
			plan := Must(engine.NewPlan(comm, world.RouteNew, engine.Settings{}, everyone(c, n*n, box(rows, columns)), everyone(c, n*n, box(columns, rows))))
			x := engine.Exchange{Stride: 1, Verb: world.RouteReduce, Reduce: Must(arith.For[int](arith.Sum))}
			Check(engine.Do(plan, x, [][]int{dst}, [][]int{src}))
			want := make([]int, n*n)
			for i := range want {
				want[i] = 7 + 3*n*n + 3*(i%n*n+i/n)
			}
			return Equal("the sum", dst, want)
		})
	}
}

// checkTrading sends runs of unequal lengths between all ranks, in several operations at once.
func checkTrading(c *riffle.Comm) error {
	const perChunk = 256 << 10 / 8
	length := func(from, to int) int {
		return []int{200, 0, perChunk, 300, perChunk + 1, 250, 6 * perChunk, 400}[(from*3+to*to)%8]
	}
	var sides [2]engine.Side
	for peer := range c.Size() {
		for i, n := range []int{length(c.Rank(), peer), length(peer, c.Rank())} {
			if n > 0 {
				sides[i].Links = append(sides[i].Links, engine.Link{Peer: peer, Selection: &engine.Run{Start: sides[i].Len, Count: n}})
				sides[i].Len += n
			}
		}
	}
	value := func(turn, from, to, i int) int { return ((i*c.Size()+from)*c.Size()+to)*2 + turn }
	plan := Must(engine.NewPlan((*world.Comm)(c), world.RouteNew, engine.Settings{}, sides[0], sides[1]))
	var requests [2]engine.Request
	var dsts [2][]int
	for turn := range requests {
		var src []int
		for peer := range c.Size() {
			for i := range length(c.Rank(), peer) {
				src = append(src, value(turn, c.Rank(), peer, i))
			}
		}
		dsts[turn] = make([]int, sides[1].Len)
		requests[turn] = Must(engine.Start(plan, engine.Exchange{Stride: 1, Verb: world.RouteForward}, [][]int{dsts[turn]}, [][]int{src}))
	}
	for turn, dst := range slices.Backward(dsts[:]) {
		Check(requests[turn].Wait())
		for peer := range c.Size() {
			for i := range length(peer, c.Rank()) {
				if want := value(turn, peer, c.Rank(), i); dst[0] != want {
					return fmt.Errorf("item %d from rank %d is %d, want %d", i, peer, dst[0], want)
				}
				dst = dst[1:]
			}
		}
	}
	if free, made := plan.Chunks(); free != made || made == 0 {
		return fmt.Errorf("%d chunks are free, of %d that this rank made", free, made)
	}
	return nil
}

// On 11 ranks the lanes outnumber a rank's chunks.
func TestTradingLeavesEachRankItsChunks(t *testing.T) {
	for _, ranks := range []int{3, 11} {
		if err := Topologies[1].Run(t.Context(), ranks, checkTrading); err != nil {
			t.Errorf("%d ranks: %v", ranks, err)
		}
	}
}
