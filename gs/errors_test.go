package gs_test

import (
	"cmp"
	"errors"
	"strings"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/gs"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/route"
)

func TestBadOptionsLeaveTheCommUsable(t *testing.T) {
	Each(t, 3, func(c *riffle.Comm) error {
		options := []riffle.Option{gs.Reproducible()}[:c.Rank()/2]
		if _, err := gs.New(c, nil, options...); !errors.Is(err, riffle.ErrMismatch) {
			t.Errorf("rank %d: got %v, want a mismatch", c.Rank(), err)
		}
		if _, err := gs.New(c, nil, riffle.MantissaBits(10)); err == nil || !strings.Contains(err.Error(), "must arrive exactly") {
			t.Errorf("rank %d: got %v, want lossy compression refused", c.Rank(), err)
		}
		return c.Barrier()
	})
}

func TestBadCallsFailEveryRank(t *testing.T) {
	type call func(g *gs.Plan, r *route.Plan, u []float64) error
	during := func(_ riffle.Request, err error) error { return err }
	// Rank 2 makes the bad call, and the others a sum of u.
	for want, bad := range map[string]call{
		"gs.Apply: rank 2: field 0 has length 2, want 3": func(g *gs.Plan, _ *route.Plan, u []float64) error { return gs.Apply(g, riffle.Sum, u[:2]) },
		"gs.Reduce: rank 2: field 1 has length 4, want 3": func(g *gs.Plan, _ *route.Plan, u []float64) error {
			return gs.Reduce(g, riffle.Sum, u, make([]float64, 4))
		},
		"rank 2: field 1 overlaps field 0": func(g *gs.Plan, _ *route.Plan, u []float64) error { return gs.Broadcast(g, u, u) },
		"rank 2: the stride is 0":          func(g *gs.Plan, _ *route.Plan, u []float64) error { return gs.Broadcast(g.Interleaved(0), u) },
		"rank 2: the operation is Op(0)":   func(g *gs.Plan, _ *route.Plan, u []float64) error { return gs.Apply(g, 0, u) },
		"complex64 has no order": func(g *gs.Plan, _ *route.Plan, _ []float64) error {
			return gs.Apply(g, riffle.Min, make([]complex64, 3))
		},
		"rank 2: the plan is closed": func(g *gs.Plan, _ *route.Plan, u []float64) error { return cmp.Or(g.Close(), gs.Broadcast(g, u)) },

		"float64, Max)": func(g *gs.Plan, _ *route.Plan, u []float64) error { return gs.Apply(g, riffle.Max, u) },
		"1 x int64":     func(g *gs.Plan, _ *route.Plan, _ []float64) error { return gs.Apply(g, riffle.Sum, make([]int64, 3)) },
		"2 fields": func(g *gs.Plan, _ *route.Plan, u []float64) error {
			return gs.Apply(g, riffle.Sum, u, make([]float64, 3))
		},
		"gs.Reduce(the plan": func(g *gs.Plan, _ *route.Plan, u []float64) error { return gs.Reduce(g, riffle.Sum, u) },
		"2 x float64": func(g *gs.Plan, _ *route.Plan, _ []float64) error {
			return gs.Apply(g.Interleaved(2), riffle.Sum, make([]float64, 6))
		},

		"rank 2: field 0 is in use by gs.Apply": func(g *gs.Plan, _ *route.Plan, u []float64) error {
			return cmp.Or(during(gs.StartApply(g, riffle.Sum, u)), gs.Broadcast(g, u))
		},
		"rank 2: the source is in use by gs.Apply": func(g *gs.Plan, r *route.Plan, u []float64) error {
			return cmp.Or(during(gs.StartApply(g, riffle.Sum, u)), route.Forward(r, make([]float64, 1), u, 1))
		},
		"gs.Plan.Close: rank 2: the plan has an operation in flight": func(g *gs.Plan, _ *route.Plan, u []float64) error {
			return cmp.Or(during(gs.StartApply(g, riffle.Sum, u)), g.Close())
		},
	} {
		for _, topology := range Topologies {
			errs := make([]error, 3)
			_ = topology.Run(t.Context(), 3, func(c *riffle.Comm) error {
				r, routeErr := route.New(c, []int{c.Rank()})
				g, err := gs.New(c, []int64{0, 1, int64(2 + c.Rank())})
				if u := make([]float64, 3); c.Rank() == 2 {
					err = cmp.Or(err, bad(g, r, u))
				} else if err == nil {
					err = gs.Apply(g, riffle.Sum, u)
				}
				errs[c.Rank()] = cmp.Or(routeErr, err, c.Barrier())
				return errs[c.Rank()]
			})
			for rank, err := range errs {
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("%v, rank %d: got %v, want %q", topology, rank, err, want)
				}
			}
		}
	}
}
