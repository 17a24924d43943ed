package fft

import (
	"slices"

	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/mem"
)

// array says how a box lies in memory, in bytes. Like a leg's size, it has one more axis, of length 1.
type array struct {
	origin  int
	strides []int
	bytes   int
	fastest int
	room    int // how many items that axis has with its padding, or 0 for a caller's array
}

func arrayOf(l *grid.Layout, item int) array {
	a := array{strides: append(l.Strides(), 0), bytes: l.Len() * item}
	for axis := range a.strides {
		a.strides[axis] *= item
	}
	if box := l.Box(); box.Len() > 0 {
		a.origin = l.Index(box.Start...) * item
	}
	return a
}

// workArray lays out the box that a leg writes for the next one to read. The reader's sheets are compact, and the writer's come next.
func workArray(size []int, writer, reader leg, item int) array {
	var order []int
	for _, axis := range []int{junction(writer, reader), reader.lane, reader.axis, writer.lane, writer.axis} {
		if !slices.Contains(order, axis) {
			order = append(order, axis)
		}
	}
	for axis := range slices.Backward(size) {
		if !slices.Contains(order, axis) {
			order = append(order, axis)
		}
	}
	a := array{strides: make([]int, len(size)), bytes: item, fastest: order[0]}
	for i, axis := range order {
		if i > 0 {
			a.bytes = padded(a.bytes)
		}
		if i == 1 {
			a.room = a.bytes / item
		}
		if size[axis] > 1 || i == 0 {
			a.strides[axis] = a.bytes
		}
		a.bytes *= size[axis]
	}
	return a
}

// roomAlong returns how many items an axis has with its padding, or 0 if it has none.
func (a *array) roomAlong(axis int) int {
	if axis == a.fastest {
		return a.room
	}
	return 0
}

// padded makes a stride whole cache lines, and keeps its multiples from crowding into a few cache sets, where that wastes little.
func padded(stride int) int {
	if stride == 0 || 3*mem.RoundUp(stride, cacheLine) > 4*stride {
		return stride
	}
	if stride = mem.RoundUp(stride, cacheLine); stride%aliasStride == 0 {
		stride += cacheLine
	}
	return stride
}
