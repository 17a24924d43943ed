package engine_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/internal/world"
)

func TestBorrowReadsReachableArraysInPlace(t *testing.T) {
	const n = 20000
	ranktest.Each(t, 3, func(c *riffle.Comm) error {
		w, to, from := (*world.Comm)(c), (c.Rank()+1)%3, (c.Rank()+2)%3
		side := func(peer int) engine.Side {
			return engine.Side{Len: n, Links: []engine.Link{{Peer: peer, Selection: &engine.Run{Count: n}}}}
		}
		src, dst := ranktest.Buffer[int](c, n, true), make([]int, n)
		copy(src, slices.Repeat([]int{1 + c.Rank()}, n))
		plan := ranktest.Must(engine.NewPlan(w, world.RouteNew, engine.Settings{}, side(to), side(from)))
		var err error
		for visits := range 3 {
			request := ranktest.Must(engine.Start(plan, engine.Exchange{Verb: world.RouteForward, Stride: 1, Borrow: true}, [][]int{dst}, [][]int{src}))
			for range visits {
				ranktest.Check(engine.Visit(request, func(views []engine.View) {
					err = cmp.Or(err, ranktest.Equal("the view", mem.Slice[int](views[0].Data), slices.Repeat([]int{1 + from}, n)))
				}))
			}
			ranktest.Check(request.Wait())
		}
		if near := w.Memory().Near(from); near != (dst[0] == 0) {
			return fmt.Errorf("the peer is near: %v, but the destination holds %d", near, dst[0])
		}
		return err
	})
}
