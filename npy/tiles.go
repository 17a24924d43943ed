package npy

import (
	"slices"

	"github.com/riffle-go/riffle/internal/region"
)

// limits are the sizes that steer a transfer, in bytes.
type limits struct {
	tile   int // the most that a rank moves at a time, and so its scratch memory
	row    int // how much of a tile should be contiguous in memory, so that reordering uses whole cache lines
	minRun int // a shorter stretch of the file is not worth a system call
}

// mostTiles is how many tiles' worth a transposition may take at a time, if that is as small a share of a rank's part.
const mostTiles = 8

var defaultLimits = limits{tile: 4 << 20, row: 128, minRun: 32 << 10}

// tiles cuts a region into boxes, numbered in its order.
type tiles struct {
	whole  region.Region
	size   []int // of a tile that the region's edge does not cut
	counts []int // along each axis
}

// tiles cuts a region that is not empty. A tile is thick enough along the fastest axes of memoryOrder, and otherwise
// as contiguous in the region as it can be: wholly so, if the two orders are the same.
func (l limits) tiles(whole region.Region, memoryOrder []int, width int) tiles {
	size := slices.Repeat([]int{1}, len(whole.Order))
	need := divideUp(l.row, width)
	for _, axis := range slices.Backward(memoryOrder) {
		size[axis] = min(need, whole.Size[axis])
		need = divideUp(need, size[axis])
	}
	for _, axis := range slices.Backward(whole.Order) {
		others := region.Box{Size: size}.Len() / size[axis]
		if size[axis] = min(max(size[axis], l.tile/width/others), whole.Size[axis]); size[axis] < whole.Size[axis] {
			break
		}
	}
	counts := make([]int, len(size))
	for axis, n := range whole.Size {
		counts[axis] = divideUp(n, size[axis])
	}
	return tiles{whole, size, counts}
}

func (t tiles) count() int { return region.Box{Size: t.counts}.Len() }

// at returns tile i, packed in the region's order. Past the last tile it is empty.
func (t tiles) at(i int) region.Region {
	box := region.Box{Start: slices.Clone(t.whole.Start), Size: t.size}
	for _, axis := range slices.Backward(t.whole.Order) {
		box.Start[axis] += i % t.counts[axis] * t.size[axis]
		i /= t.counts[axis]
	}
	if i > 0 {
		box.Size = make([]int, len(t.size))
	}
	return region.New(t.whole.Intersect(box), t.whole.Order)
}

func divideUp(n, by int) int { return (n + by - 1) / by }

// sameOrder reports whether r's elements would lie just as they do in another order of the axes.
func sameOrder(r region.Region, order []int) bool {
	thin := func(axis int) bool { return r.Size[axis] == 1 }
	return slices.Equal(slices.DeleteFunc(slices.Clone(r.Order), thin), slices.DeleteFunc(slices.Clone(order), thin))
}
