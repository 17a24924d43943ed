package engine_test

import (
	"fmt"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/engine"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/internal/world"
)

// Rank 0 sends some rows to the odd rows of an array on rank 1.
func TestBoxesChooseWhoMovesThem(t *testing.T) {
	Check(riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
		comm := (*world.Comm)(c)
		for _, k := range []struct {
			rows, run int
			within    bool
			want      string
		}{{100, 64, false, "pull"}, {9000, 64, false, "push"}, {150000, 4, false, "pull"}, {100, 64, true, "ring"}, {9000, 64, true, "pull"}} {
			strides, sides := [2]int{k.run, 2 * k.run}, [2]engine.Side{{Len: 2 * k.rows * k.run}, {Len: 2 * k.rows * k.run}}
			axes := []engine.Axis{{Len: k.rows, Own: strides[c.Rank()], Peer: strides[1-c.Rank()]}, {Len: k.run, Own: 1, Peer: 1}}
			sides[c.Rank()].Links = []engine.Link{{Peer: 1 - c.Rank(), Selection: engine.NewBox(comm.Level(), 8, c.Rank()*k.run, axes)}}
			src, dst := numbered(c, sides[0].Len, false), make([]int, sides[1].Len)
			if k.within {
				dst = src
			}
			plan := Must(engine.NewPlan(comm, world.RouteNew, engine.Settings{}, sides[0], sides[1]))
			Check(engine.Do(plan, engine.Exchange{Stride: 1, Verb: world.RouteForward, Within: k.within}, [][]int{dst}, [][]int{src}))
			if got, last := plan.LastPath(), dst[len(dst)-1]; got != k.want || c.Rank() == 1 && last != k.rows*k.run-1 {
				return fmt.Errorf("%+v took path %s and brought %d", k, got, last)
			}
		}
		return nil
	}))
}
