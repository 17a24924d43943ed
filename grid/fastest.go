package grid

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/tuning"
	"github.com/riffle-go/riffle/internal/world"
)

// mostGrids is how many process grids are timed: the best balanced.
const mostGrids = 8

// FastestPencils returns the row-major layout with a whole axis whose process grid transposes fastest. For each grid it times
// an array of T, of its own, through [Layout.Pencil] along every other axis in turn, nearest first, with that axis fastest in memory.
// The options are those of the transposes; with [riffle.Remember] a shape is timed only once. It is collective.
func FastestPencils[T any](c *riffle.Comm, shape []int, axis int, options ...riffle.Option) (*Layout, error) {
	const verb = world.GridFastest
	comm := (*world.Comm)(c)
	defer engine.SetUp(comm, verb, options).End()
	id, typeErr := world.TypeOf[T](comm)
	common, optionErr := engine.Settle(options, &struct{}{})
	_, err := settle(shape, []Option{Whole(axis)})
	title := fmt.Sprintf("%v, shape %v, axis %d, %v", id, shape, axis, common)
	if err := comm.Agree(verb, title, cmp.Or(err, typeErr, optionErr)); err != nil {
		return nil, err
	}
	if len(shape) == 1 {
		return New(c, shape, Whole(axis))
	}

	grids := allGrids(shape, slices.Repeat([]int{1}, len(shape)), longestAxes(shape, slices.Delete(ascending(len(shape)), axis, axis+1)), c.Size())
	grids = grids[:min(len(grids), mostGrids)]
	adopt := func(choice tuning.Choice) bool {
		return slices.ContainsFunc(grids, func(procs []int) bool { return slices.Equal(procs, choice.Procs) })
	}
	var near []bool
	for rank := range c.Size() {
		near = append(near, comm.Memory().Near(comm.WorldRank(rank)))
	}
	choice, err := common.Store.Choose(comm, verb, title, fmt.Sprint(near), adopt, func() (tuning.Choice, error) {
		best, err := engine.Race(len(grids), func(i int) (time.Duration, error) { return timePencils[T](c, shape, axis, grids[i], options) })
		return tuning.Choice{Procs: grids[best]}, err
	})
	if err != nil {
		return nil, err
	}
	return New(c, shape, Whole(axis), Procs(choice.Procs...))
}

func timePencils[T any](c *riffle.Comm, shape []int, whole int, procs []int, options []riffle.Option) (total time.Duration, err error) {
	from, err := New(c, shape, Whole(whole), Procs(procs...))
	if err != nil {
		return 0, err
	}
	axes := ascending(len(shape))
	slices.SortStableFunc(axes, nearestTo(whole))
	for _, axis := range axes[1:] {
		to, err := from.Pencil(axis, Order(append(slices.Delete(ascending(len(shape)), axis, axis+1), axis)...))
		if err != nil {
			return 0, err
		}
		t, err := NewTranspose[T](to, from, options...)
		if err != nil {
			return 0, err
		}
		step, err := t.plan.Time(world.GridFastest)
		if err = cmp.Or(err, t.Close()); err != nil {
			return 0, err
		}
		total, from = total+step, to
	}
	return total, nil
}
