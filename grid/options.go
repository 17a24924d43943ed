package grid

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/riffle-go/riffle/internal/engine"
)

// Option changes a layout from its default.
type Option func(*settings)

type settings struct {
	whole, order, procs []int
	ghosts
}

// Whole keeps axes from being split, so that each rank's box spans them. In three axes,
// one whole axis gives pencils and two give slabs. With none, the boxes are bricks.
func Whole(axes ...int) Option {
	return func(s *settings) { s.whole = append(s.whole, axes...) }
}

// Order gives the order of the axes in memory, slowest first. The default is 0, 1, 2, ..., which is row-major.
func Order(axes ...int) Option {
	return func(s *settings) { s.order = append([]int{}, axes...) }
}

// Procs gives the process grid: how many blocks each axis is split into. Their product is the number of ranks.
// A 0 leaves that axis's count to riffle.
func Procs(counts ...int) Option {
	return func(s *settings) { s.procs = append([]int{}, counts...) }
}

// settle applies options for an array of some shape, and checks what is the same for every kind of layout.
func settle(shape []int, options []Option) (settings, error) {
	var s settings
	if err := engine.Apply(&s, options); err != nil {
		return s, err
	}
	if len(shape) == 0 {
		return s, errors.New("the shape has no axes, want 1 or more")
	}
	points := 1
	for axis, n := range shape {
		if n < 0 {
			return s, fmt.Errorf("shape[%d] is %d, want 0 or more", axis, n)
		}
		if n = max(n, 1); points > math.MaxInt/n {
			return s, fmt.Errorf("the shape %v has more than %d points", shape, math.MaxInt)
		}
		points *= n
	}
	var err error
	if s.whole, err = settleAxes("Whole", s.whole, len(shape)); err != nil {
		return s, err
	}

	rowMajor := ascending(len(shape))
	if s.order == nil {
		s.order = rowMajor
	}
	if !slices.Equal(slices.Sorted(slices.Values(s.order)), rowMajor) {
		return s, fmt.Errorf("the Order is %v, want each axis from 0 to %d once", s.order, len(shape)-1)
	}
	err = s.settle(shape)
	return s, err
}

// settleAxes checks the axes that an option names, and returns each once, ascending.
func settleAxes(option string, named []int, axes int) ([]int, error) {
	for _, axis := range named {
		if axis < 0 || axis >= axes {
			return named, fmt.Errorf("the option %s names axis %d, want 0 to %d", option, axis, axes-1)
		}
	}
	slices.Sort(named)
	return slices.Compact(named), nil
}

func ascending(n int) []int {
	s := make([]int, n)
	for i := range s {
		s[i] = i
	}
	return s
}
