package grid_test

import (
	"strings"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

func TestGhostAndInPlaceErrors(t *testing.T) {
	layout := func(options ...grid.Option) func(*riffle.Comm) error {
		return func(c *riffle.Comm) error {
			_, err := grid.New(c, []int{6, 6}, options...)
			return err
		}
	}
	line := func(c *riffle.Comm) *grid.Layout { return Must(grid.New(c, []int{9}, grid.Ghosts(1))) }
	for want, call := range map[string]func(*riffle.Comm) error{
		"widths are [1 -1], want 0 or more":  layout(grid.Ghosts(1, -1)),
		"want one for each of 2 axes":        layout(grid.Ghosts(1, 1, 1)),
		"Periodic names axis 2, want 0 to 1": layout(grid.Periodic(2)),
		"has more than":                      layout(grid.Ghosts(int(^uint(0) >> 2))),
		"GhostSides [1 1]":                   func(c *riffle.Comm) error { return layout(grid.Ghosts(1 + c.Rank()/2))(c) },
		"the field has length 3, want at least 5": func(c *riffle.Comm) error {
			return Must(grid.NewHalo[int](line(c))).Update(make([]int, 3))
		},
		"field 1 overlaps field 0": func(c *riffle.Comm) error {
			u := make([]int, 6)
			return Must(grid.NewHalo[int](line(c))).Update(u, u[1:])
		},
		"the element type is [2]int, want a number": func(c *riffle.Comm) error {
			return Must(grid.NewHalo[[2]int](line(c))).Accumulate(make([][2]int, 5))
		},
		"the slice has length 4, want at least 5": func(c *riffle.Comm) error {
			return Must(grid.NewInPlace[int](line(c), line(c))).Forward(make([]int, 4))
		},
		"the plan is closed": func(c *riffle.Comm) error {
			plan := Must(grid.NewInPlace[int](line(c), line(c)))
			Check(plan.Close())
			return plan.Reverse(make([]int, 5))
		},
		"are no slabs, pencils or grid": func(c *riffle.Comm) error {
			shape := []int{40, 60}
			boxes := []grid.Box{{Start: []int{0, 10}, Size: []int{16, 50}},
				{Start: []int{0, 0}, Size: []int{40, 10}}, {Start: []int{16, 10}, Size: []int{24, 50}}}
			to, from := Must(grid.New(c, shape, grid.Whole(0))), Must(grid.FromBox(c, shape, boxes[c.Rank()]))
			_, err := grid.NewInPlaceWithin[int](grid.Limits{Scale: 4 << 10, Bound: 4 << 10}, to, from)
			return err
		},
		"reach into 111112222225 periodic images of the shape [6 6], want at most 16384": layout(grid.Ghosts(1e6), grid.Periodic(0, 1)),
	} {
		if err := riffle.Run(t.Context(), 3, call); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}
