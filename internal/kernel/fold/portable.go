package fold

import (
	"slices"
	"unsafe"

	"github.com/riffle-go/riffle/internal/arith"
)

// An operator is a type argument that picks the arithmetic. The compiler makes separate code for
// arrays of different lengths, so it settles the choice, where a method or a function would cost a call.
type operator interface {
	first | sum | product | least | greatest
}

type (
	first    [0]byte
	sum      [1]byte
	product  [2]byte
	least    [3]byte
	greatest [4]byte
)

// combine returns a O b. R is T wherever an order is needed, which a complex T lacks.
func combine[T arith.Number, R arith.Real, O operator](a, b T) T {
	var o O
	switch x, y := (*R)(unsafe.Pointer(&a)), (*R)(unsafe.Pointer(&b)); len(o) {
	case len(sum{}):
		a += b
	case len(product{}):
		a *= b
	case len(least{}):
		*x = min(*x, *y)
	case len(greatest{}):
		*x = max(*x, *y)
	}
	return a
}

// portable does a task in plain Go.
func portable[T arith.Number, R arith.Real, O operator](t task) {
	number := int(unsafe.Sizeof(T(0)))
	switch {
	case t.size == 2 && t.mode == All && t.bytes == number:
		lonePairs[T, R, O](t.rest, t.indices)
	case t.size == 2 && t.mode == All:
		pairs[T, R, O](t.rest, t.indices, t.item, t.bytes)
	case t.size == 4 && t.mode == All:
		quads[T, R, O](t.rest, t.indices, t.item, t.bytes)
	case t.size == 2 && t.mode == Gather:
		move[T](t.first, t.rest, t.indices, t.indices[1:], t.item, t.bytes)
	case t.size == 2 && t.mode == Scatter:
		move[T](t.rest, t.first, t.indices[1:], t.indices, t.item, t.bytes)
	default:
		// Taking one number of every run in turn spares the inner loops a level. The tile stays in cache meanwhile.
		for offset := 0; offset < t.bytes; offset += number {
			switch first, rest := unsafe.Add(t.first, offset), unsafe.Add(t.rest, offset); t.mode {
			case All:
				all[T, R, O](rest, t.indices, t.size, t.item)
			case Scatter:
				scatter[T](first, rest, t.indices, t.size, t.item)
			default:
				gather[T, R, O](first, rest, t.indices, t.size, t.mode.firstRead(), t.item)
			}
		}
	}
}

// lonePairs is pairs where a run is one number, as most are.
func lonePairs[T arith.Number, R arith.Real, O operator](array unsafe.Pointer, indices []uint32) {
	number := int(unsafe.Sizeof(T(0)))
	for i := 1; i < len(indices); i += 2 {
		a, b := (*T)(at(array, indices[i-1], number)), (*T)(at(array, indices[i], number))
		v := combine[T, R, O](*a, *b)
		*a, *b = v, v
	}
}

func pairs[T arith.Number, R arith.Real, O operator](array unsafe.Pointer, indices []uint32, item, bytes int) {
	for i := 1; i < len(indices); i += 2 {
		p, q := at(array, indices[i-1], item), at(array, indices[i], item)
		for k := 0; k < bytes; k += int(unsafe.Sizeof(T(0))) {
			a, b := (*T)(unsafe.Add(p, k)), (*T)(unsafe.Add(q, k))
			v := combine[T, R, O](*a, *b)
			*a, *b = v, v
		}
	}
}

func quads[T arith.Number, R arith.Real, O operator](array unsafe.Pointer, indices []uint32, item, bytes int) {
	for ; len(indices) >= 4; indices = indices[4:] {
		p, q, r, s := at(array, indices[0], item), at(array, indices[1], item), at(array, indices[2], item), at(array, indices[3], item)
		for k := 0; k < bytes; k += int(unsafe.Sizeof(T(0))) {
			a, b, c, d := (*T)(unsafe.Add(p, k)), (*T)(unsafe.Add(q, k)), (*T)(unsafe.Add(r, k)), (*T)(unsafe.Add(s, k))
			v := combine[T, R, O](combine[T, R, O](combine[T, R, O](*a, *b), *c), *d)
			*a, *b, *c, *d = v, v, v, v
		}
	}
}

// move copies the runs at every other one of two lists of indices.
func move[T arith.Number](dst, src unsafe.Pointer, to, from []uint32, item, bytes int) {
	for i := 0; i < len(to) && i < len(from); i += 2 {
		p, q := at(dst, to[i], item), at(src, from[i], item)
		for k := 0; k < bytes; k += int(unsafe.Sizeof(T(0))) {
			*(*T)(unsafe.Add(p, k)) = *(*T)(unsafe.Add(q, k))
		}
	}
}

func all[T arith.Number, R arith.Real, O operator](array unsafe.Pointer, indices []uint32, size, item int) {
	for ; len(indices) >= size; indices = indices[size:] {
		v := *(*T)(at(array, indices[0], item))
		for _, index := range indices[1:size] {
			v = combine[T, R, O](v, *(*T)(at(array, index, item)))
		}
		for _, index := range indices[:size] {
			*(*T)(at(array, index, item)) = v
		}
	}
}

// gather combines the members from the given one on, which are all in rest.
func gather[T arith.Number, R arith.Real, O operator](first, rest unsafe.Pointer, indices []uint32, size, from, item int) {
	for ; len(indices) >= size; indices = indices[size:] {
		v := *(*T)(at(rest, indices[from], item))
		for _, index := range indices[from+1 : size] {
			v = combine[T, R, O](v, *(*T)(at(rest, index, item)))
		}
		*(*T)(at(first, indices[0], item)) = v
	}
}

func scatter[T any](first, rest unsafe.Pointer, indices []uint32, size, item int) {
	for ; len(indices) >= size; indices = indices[size:] {
		v := *(*T)(at(first, indices[0], item))
		for _, index := range indices[1:size] {
			*(*T)(at(rest, index, item)) = v
		}
	}
}

// portableSorted does a task in plain Go, combining each group's values in the order that sort gives them.
func portableSorted[T arith.Number, R arith.Real, O operator](t task, sort func([]T)) {
	from := t.mode.firstRead()
	values := unsafe.Slice((*T)(unsafe.Pointer(&t.values[0])), t.size-from)
	for group := range slices.Chunk(t.indices, t.size) {
		for offset := 0; offset < t.bytes; offset += int(unsafe.Sizeof(T(0))) {
			number := func(i int) *T { return (*T)(unsafe.Add(t.member(i, group[i]), offset)) }
			for i := range values {
				values[i] = *number(from + i)
			}
			sort(values)
			v := values[0]
			for _, next := range values[1:] {
				v = combine[T, R, O](v, next)
			}
			for i := range group {
				if t.mode.writes(i) {
					*number(i) = v
				}
			}
		}
	}
}
