package inplace

import "github.com/riffle-go/riffle/internal/region"

// A walk copies the points of a box, in one order, between an array and a packed buffer. Unlike a kernel it needs no plan,
// so boxes of any number of sizes cost no memory.
type walk struct {
	order []int
	width int
	box   region.Box

	first   int   // the offset of the box's first point in the array
	strides []int // of the array
	stretch int   // the points that are contiguous there
	outer   []int // the axes that step between stretches
}

// in says where the box lies: in an array that has the walk's order.
func (w *walk) in(array *region.Region) {
	w.first, w.strides, w.stretch, w.outer = array.Offset(w.box.Start), array.Strides, 1, w.order
	for last := len(w.outer) - 1; last >= 0; last-- {
		axis := w.outer[last]
		if w.box.Size[axis] > 1 && w.strides[axis] != w.stretch {
			return
		}
		w.stretch, w.outer = w.stretch*w.box.Size[axis], w.outer[:last]
	}
}

// before returns how many of the box's points come before an index.
func (w *walk) before(index []int) (n int) {
	inside := true
	for _, axis := range w.order {
		size := w.box.Size[axis]
		if n *= size; inside {
			i := index[axis] - w.box.Start[axis]
			n, inside = n+min(max(i, 0), size), 0 <= i && i < size
		}
	}
	return n
}

// locate sets index to that of a box's point number n. The number after the last gives an index after all of them.
func locate(index []int, box region.Box, order []int, n int) {
	for i := len(order) - 1; i > 0; i-- {
		axis := order[i]
		index[axis], n = box.Start[axis]+n%box.Size[axis], n/box.Size[axis]
	}
	index[order[0]] = box.Start[order[0]] + n
}

type direction bool

const packing, unpacking direction = true, false

// copy moves points number lo to hi, and returns what is left of the packed buffer.
func (w *walk) copy(packed, array []byte, lo, hi int, d direction) []byte {
	for lo < hi {
		// As many whole stretches as lie along one axis, or else a part of one.
		rest, skip := lo/w.stretch, lo%w.stretch
		at, points, count, step := w.first+skip, min(w.stretch-skip, hi-lo), 1, 0
		for last, i := len(w.outer)-1, len(w.outer)-1; i >= 0; i-- {
			size, stride := w.box.Size[w.outer[i]], w.strides[w.outer[i]]
			if i == last && points == w.stretch {
				count, step = min(size-rest%size, (hi-lo)/points), stride
			}
			at, rest = at+rest%size*stride, rest/size
		}
		copyRuns(packed, array[at*w.width:], points*w.width, count, step*w.width, d)
		packed, lo = packed[count*points*w.width:], lo+count*points
	}
	return packed
}

func copyRuns(packed, array []byte, size, count, step int, d direction) {
	if d == packing {
		for i := range count {
			copy(packed[i*size:][:size], array[i*step:])
		}
		return
	}
	for i := range count {
		copy(array[i*step:][:size], packed[i*size:])
	}
}
