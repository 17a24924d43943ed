package mtx

import (
	"fmt"
	"slices"

	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/internal/engine"
)

const defaultBlock = 4

// Option changes how [Read] lays a matrix out.
type Option func(*layout)

type layout struct {
	block        int
	sizes        *[2][]int // of the block rows and the block columns
	distribution []blocksparse.Option
}

// BlockSize cuts the matrix into blocks of n x n. The last on each axis is cut to fit. The default is 4.
func BlockSize(n int) Option { return func(l *layout) { l.block, l.sizes = n, nil } }

// BlockSizes gives the sizes of the block rows and block columns, which must add up to the file's rows and columns.
func BlockSizes(rowSizes, colSizes []int) Option {
	return func(l *layout) { l.sizes = &[2][]int{rowSizes, colSizes} }
}

// Distribution gives options for [blocksparse.New].
func Distribution(options ...blocksparse.Option) Option {
	return func(l *layout) { l.distribution = append(l.distribution, options...) }
}

func newLayout(options []Option) (layout, error) {
	l := layout{block: defaultBlock}
	if err := engine.Apply(&l, options); err != nil {
		return l, err
	}
	if l.block < 1 {
		return l, fmt.Errorf("the block size is %d, want 1 or more", l.block)
	}
	return l, nil
}

// largest returns the most values that a block may have.
func (l *layout) largest(shape [2]int) float64 {
	if l.sizes == nil {
		return float64(min(l.block, shape[0])) * float64(min(l.block, shape[1]))
	}
	return float64(slices.Max(append([]int{0}, l.sizes[0]...))) * float64(slices.Max(append([]int{0}, l.sizes[1]...)))
}

// check refuses a shape that the sizes do not fit, or that needs more than mostBlocks on its two axes together.
func (l *layout) check(shape [2]int, mostBlocks int64) error {
	for axis, n := range shape {
		if l.sizes == nil {
			if mostBlocks -= int64(n / l.block); mostBlocks < 0 {
				return fmt.Errorf("%d x %d in blocks of %d is too many blocks for this machine's memory", shape[0], shape[1], l.block)
			}
			continue
		}
		sum := 0
		for _, size := range l.sizes[axis] {
			sum += size
		}
		if sum != n {
			return fmt.Errorf("the matrix has %d %s, but their block sizes add up to %d", n, []string{"rows", "columns"}[axis], sum)
		}
	}
	return nil
}

// cut returns the block sizes of an axis of n elements.
func (l *layout) cut(axis, n int) (sizes []int) {
	if l.sizes != nil {
		return l.sizes[axis]
	}
	sizes = slices.Repeat([]int{l.block}, n/l.block)
	if rest := n % l.block; rest > 0 {
		sizes = append(sizes, rest)
	}
	return sizes
}
