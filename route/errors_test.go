package route_test

import (
	"cmp"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/riffle-go/riffle"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/route"
)

// on returns bad on rank 2 and good on the others.
func on[T any](c *riffle.Comm, good, bad T) T {
	if c.Rank() == 2 {
		return bad
	}
	return good
}

func failure[T any](_ T, err error) error { return err }

func TestPlanningErrorsLeaveAllUsable(t *testing.T) {
	two := []int{0, 1}
	for want, plan := range map[string]func(*riffle.Comm, *route.Plan) error{
		"route.New: rank 2: destRanks[1] is 7, want 0 to 3": func(c *riffle.Comm, _ *route.Plan) error {
			return failure(route.New(c, on(c, two, []int{0, 7})))
		},
		"route.Plan.Replan: rank 2: destRanks[0] is -1": func(c *riffle.Comm, r *route.Plan) error { return r.Replan(on(c, two, []int{-1})) },
		"rank 2: DestIDs[1] is -5, want 0 to": func(c *riffle.Comm, r *route.Plan) error {
			return r.Replan(two, route.DestIDs(on(c, two, []int{0, -5})))
		},
		"rank 2: there are 1 DestIDs, want one for each of the 2": func(c *riffle.Comm, r *route.Plan) error {
			return r.Replan(two, route.DestIDs(on(c, two, two[:1])))
		},
		"rank 2: ranks disagree: it passes no DestIDs": func(c *riffle.Comm, r *route.Plan) error {
			return r.Replan(two, on(c, []riffle.Option{route.DestIDs(two)}, nil)...)
		},
		"method crystal": func(c *riffle.Comm, r *route.Plan) error { return r.Replan(two, on(c, riffle.Auto, riffle.Crystal)) },
		"rank 2: numbers[0] is 10, want 0 to 9": func(c *riffle.Comm, _ *route.Plan) error {
			return failure(route.FromGlobal(c, []int64{on[int64](c, 9, 10)}, route.ChooseBlocks(10, 4, 1)))
		},
		"makes 3 blocks, but 4 ranks have room for 2": func(c *riffle.Comm, _ *route.Plan) error {
			return failure(route.FromGlobal(c, nil, route.Blocks{Total: 9, Size: 3, RankStep: 2}))
		},
		"a Size and a RankStep of 1 or more": func(c *riffle.Comm, _ *route.Plan) error { return failure(route.FromGlobal(c, nil, route.Blocks{})) },
		"rank 2: the stride is 2": func(c *riffle.Comm, _ *route.Plan) error {
			_, _, err := route.Number(c, on(c, two, two[:1]), 2)
			return err
		},
	} {
		Each(t, 4, func(c *riffle.Comm) error {
			r := Must(route.New(c, []int{(c.Rank() + 1) % 4}))
			if err := plan(c, r); err == nil || !strings.Contains(err.Error(), want) {
				return fmt.Errorf("got %w, want %q", err, want)
			}
			got := []int{-1}
			return cmp.Or(route.Forward(r, got, []int{c.Rank()}, 1), Equal("the old route's result", got, []int{(c.Rank() + 3) % 4}))
		})
	}
}

func TestRunningErrorsReachEveryRank(t *testing.T) {
	ragged := func(c *riffle.Comm, r *route.Plan, offsets ...int) error {
		return route.ForwardRagged(r, new(route.Ragged[int]), route.Ragged[int]{Offsets: on(c, []int{0, 1, 2, 3}, offsets), Values: make([]int, 3)})
	}
	for want, call := range map[string]func(*riffle.Comm, *route.Plan) error{
		"route.Forward: rank 2: the destination has length 5, want at least 3 items of 2": func(c *riffle.Comm, r *route.Plan) error {
			return route.Forward(r, make([]int, on(c, 6, 5)), make([]int, 6), 2)
		},
		"route.Reverse: rank 2: the source has length 2, want at least 3": func(c *riffle.Comm, r *route.Plan) error {
			return route.Reverse(r, make([]int, 3), make([]int, on(c, 3, 2)), 1)
		},
		"rank 2: the stride is 0": func(c *riffle.Comm, r *route.Plan) error {
			return route.Forward(r, make([]int, 6), make([]int, 6), on(c, 2, 0))
		},
		"1 x int": func(c *riffle.Comm, r *route.Plan) error {
			return route.Forward(r, make([]int, 6), make([]int, 6), on(c, 2, 1))
		},
		"1 x float32": func(c *riffle.Comm, r *route.Plan) error {
			if c.Rank() == 2 {
				return route.Forward(r, make([]float32, 3), make([]float32, 3), 1)
			}
			return route.Forward(r, make([]int32, 3), make([]int32, 3), 1)
		},
		"Max": func(c *riffle.Comm, r *route.Plan) error {
			return route.Reduce(r, on(c, riffle.Sum, riffle.Max), make([]int, 3), make([]int, 3), 1)
		},
		"rank 2: the source's Offsets[2] is 1, want 2 to 3": func(c *riffle.Comm, r *route.Plan) error { return ragged(c, r, 0, 2, 1, 3) },
		"rank 2: the source's Offsets[3] is 4, want 2 to 3": func(c *riffle.Comm, r *route.Plan) error { return ragged(c, r, 0, 1, 2, 4) },
		"rank 2: the source has 3 offsets, want at least 4": func(c *riffle.Comm, r *route.Plan) error { return ragged(c, r, 0, 1, 2) },
		"overlaps the source": func(_ *riffle.Comm, r *route.Plan) error {
			both := route.Ragged[int]{Offsets: []int{0, 0, 0, 0}}
			return route.ForwardRagged(r, &both, both)
		},
		"the plan is closed": func(c *riffle.Comm, r *route.Plan) error { return cmp.Or(r.Close(), ragged(c, r)) },
		"route.Send: rank 0: 1125899906842625 slots need": func(c *riffle.Comm, _ *route.Plan) error {
			return failure(route.Send(c, []int{0}, []int{1}, 1, route.DestIDs([]int{1 << 50})))
		},
	} {
		for _, topology := range Topologies {
			var informed atomic.Int32
			_ = topology.Run(t.Context(), 3, func(c *riffle.Comm) error {
				r, err := route.New(c, []int{0, 1, 2})
				if err == nil {
					err = cmp.Or(call(c, r), c.Barrier())
				}
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("%v, rank %d: got %v, want %q", topology, c.Rank(), err, want)
				}
				informed.Add(1)
				return err
			})
			if informed.Load() != 3 {
				t.Errorf("%v: a rank panicked before %q", topology, want)
			}
		}
	}
}
