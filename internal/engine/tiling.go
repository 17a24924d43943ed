package engine

import (
	"cmp"
	"math"
	"slices"
)

// tiling is how a box travels in one direction: the order of its axes when packed, and the tiles that it is
// cut into. Both ends work it out alike.
type tiling struct {
	axes []Axis // slowest first
	tile []int  // the extents of a full tile
}

// A tile's shape has bit i set if the tile is cut short on axis i. Axes are longer than 1, so there are under 63.
const wholeBox = math.MaxUint64

func ownStride(x Axis) int  { return x.Own }
func peerStride(x Axis) int { return x.Peer }

// inOrder returns axes sorted by a stride, slowest first.
func inOrder(axes []Axis, stride func(Axis) int) []Axis {
	return slices.SortedFunc(slices.Values(axes), func(x, y Axis) int { return cmp.Compare(stride(y), stride(x)) })
}

// isDense reports whether the strides are those of axes packed in the order given.
func isDense(axes []Axis, stride func(Axis) int) bool {
	want := 1
	for _, x := range slices.Backward(axes) {
		if stride(x) != want {
			return false
		}
		want *= x.Len
	}
	return true
}

// newTiling makes tiles of at most limit items.
func newTiling(axes []Axis, sending bool, limit int) *tiling {
	src, dst := peerStride, ownStride
	if sending {
		src, dst = dst, src
	}
	// An end that holds the box densely needs no buffer for a whole message, so its order wins.
	t := &tiling{axes: inOrder(axes, dst), tile: slices.Repeat([]int{1}, len(axes))}
	if bySource := inOrder(axes, src); !isDense(t.axes, dst) && isDense(bySource, src) {
		t.axes = bySource
	}

	// Grow the tile on whichever side its rows are shorter, so that both ends work on long rows.
	for items := 1; ; {
		axis, row := t.frontier(src)
		if other, otherRow := t.frontier(dst); otherRow < row {
			axis = other
		}
		if axis < 0 {
			return t
		}
		rest := items / t.tile[axis]
		grown := min(2*t.tile[axis], t.axes[axis].Len)
		if rest*grown > limit {
			// Fill what room is left: along rows, in steps that suit the kernels.
			step := 1
			if x := t.axes[axis]; min(x.Own, x.Peer) == 1 {
				step = 4
			}
			t.tile[axis] = max(t.tile[axis], limit/rest/step*step)
			return t
		}
		t.tile[axis], items = grown, rest*grown
	}
}

// frontier returns the fastest axis on one side that the tile does not fill, or -1, and the tile's items up to it.
func (t *tiling) frontier(stride func(Axis) int) (axis, row int) {
	axis, row = -1, 1
	for i, x := range t.axes {
		if t.tile[i] < x.Len && (axis < 0 || stride(x) < stride(t.axes[axis])) {
			axis = i
		}
	}
	for i, x := range t.axes {
		if axis < 0 || stride(x) <= stride(t.axes[axis]) {
			row *= t.tile[i]
		}
	}
	return axis, row
}

// locate returns, for the tile that starts at item lo, its corner's offset in each place, its shape and its items.
func (t *tiling) locate(lo int) (corner [places]int, shape uint64, items int) {
	inner := 1
	for _, x := range t.axes {
		inner *= x.Len
	}
	items = 1
	for i, x := range t.axes {
		inner /= x.Len
		layer := items * t.tile[i] * inner
		at := lo / layer * t.tile[i]
		lo %= layer
		if at+t.tile[i] > x.Len {
			shape |= 1 << i
		}
		corner[ownArray] += at * x.Own
		corner[peerArray] += at * x.Peer
		corner[packedBox] += at * inner
		items *= t.extent(i, shape)
	}
	return corner, shape, items
}

func (t *tiling) extent(axis int, shape uint64) int {
	switch {
	case shape == wholeBox:
		return t.axes[axis].Len
	case shape>>axis&1 == 1:
		return t.axes[axis].Len % t.tile[axis]
	default:
		return t.tile[axis]
	}
}
