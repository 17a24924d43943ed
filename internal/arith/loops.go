package arith

import "github.com/riffle-go/riffle/internal/mem"

// Each operation has its own loops, because a call for each number would cost more than the arithmetic.

func operands[T Number](dst, a, b []byte) (z, x, y []T) {
	z = mem.Slice[T](dst)
	return z, mem.Slice[T](a)[:len(z)], mem.Slice[T](b)[:len(z)]
}

func add[T Number](dst, a, b []byte) {
	z, x, y := operands[T](dst, a, b)
	for i := range z {
		z[i] = x[i] + y[i]
	}
}

func multiply[T Number](dst, a, b []byte) {
	z, x, y := operands[T](dst, a, b)
	for i := range z {
		z[i] = x[i] * y[i]
	}
}

func least[T Real](dst, a, b []byte) {
	z, x, y := operands[T](dst, a, b)
	for i := range z {
		z[i] = min(x[i], y[i])
	}
}

func greatest[T Real](dst, a, b []byte) {
	z, x, y := operands[T](dst, a, b)
	for i := range z {
		z[i] = max(x[i], y[i])
	}
}

// These combine the first number of each item of from, in turn, into that of the array's item at the matching position.

func addAt[T Number](array, from []byte, positions []int, stride int) {
	z, y := mem.Slice[T](array), mem.Slice[T](from)
	for i, p := range positions {
		z[p*stride] += y[i*stride]
	}
}

func multiplyAt[T Number](array, from []byte, positions []int, stride int) {
	z, y := mem.Slice[T](array), mem.Slice[T](from)
	for i, p := range positions {
		z[p*stride] *= y[i*stride]
	}
}

func leastAt[T Real](array, from []byte, positions []int, stride int) {
	z, y := mem.Slice[T](array), mem.Slice[T](from)
	for i, p := range positions {
		z[p*stride] = min(z[p*stride], y[i*stride])
	}
}

func greatestAt[T Real](array, from []byte, positions []int, stride int) {
	z, y := mem.Slice[T](array), mem.Slice[T](from)
	for i, p := range positions {
		z[p*stride] = max(z[p*stride], y[i*stride])
	}
}
