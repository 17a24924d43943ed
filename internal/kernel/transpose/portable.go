package transpose

import "unsafe"

// portableItems moves items of any width with any strides, in plain Go.
func (m *move) portableItems(width int) {
	inner, outer := m.a, m.b
	if inner.Len < minInner && outer.Len > inner.Len {
		inner, outer = outer, inner
	}
	dst, src := m.dst, m.src
	switch {
	case width == 1:
		copyExact[[1]byte](dst, src, inner, outer)
	case width == 2:
		copyExact[[2]byte](dst, src, inner, outer)
	case width < 4:
		copyEnds[[2]byte](dst, src, width, inner, outer)
	case width == 4:
		copyExact[[4]byte](dst, src, inner, outer)
	case width < 8:
		copyEnds[[4]byte](dst, src, width, inner, outer)
	case width == 8:
		copyExact[[8]byte](dst, src, inner, outer)
	case width < 16:
		copyEnds[[8]byte](dst, src, width, inner, outer)
	case width == 16:
		copyExact[[16]byte](dst, src, inner, outer)
	case width <= 32:
		copyEnds[[16]byte](dst, src, width, inner, outer)
	default:
		for j := range outer.Len {
			copyWide(unsafe.Add(dst, j*outer.Dst), unsafe.Add(src, j*outer.Src), width, inner)
		}
	}
}

// A word is what one instruction moves. Byte arrays ask for no alignment on any machine.
type word interface {
	[1]byte | [2]byte | [4]byte | [8]byte | [16]byte
}

// copyExact moves items that are one word. Like the loops below it steps offsets, not pointers, since a
// pointer must not pass the end of its allocation.
func copyExact[W word](dst, src unsafe.Pointer, inner, outer Axis) {
	for j := range outer.Len {
		d, s, n := j*outer.Dst, j*outer.Src, inner.Len
		for ; n >= 4; n -= 4 {
			to, from := unsafe.Add(dst, d), unsafe.Add(src, s)
			*(*W)(to) = *(*W)(from)
			*(*W)(unsafe.Add(to, inner.Dst)) = *(*W)(unsafe.Add(from, inner.Src))
			*(*W)(unsafe.Add(to, 2*inner.Dst)) = *(*W)(unsafe.Add(from, 2*inner.Src))
			*(*W)(unsafe.Add(to, 3*inner.Dst)) = *(*W)(unsafe.Add(from, 3*inner.Src))
			d, s = d+4*inner.Dst, s+4*inner.Src
		}
		for ; n > 0; n-- {
			*(*W)(unsafe.Add(dst, d)) = *(*W)(unsafe.Add(src, s))
			d, s = d+inner.Dst, s+inner.Src
		}
	}
}

// copyEnds moves items of one to two words, as their first word and their last.
func copyEnds[W word](dst, src unsafe.Pointer, width int, inner, outer Axis) {
	last := width - int(unsafe.Sizeof(*new(W)))
	for j := range outer.Len {
		d, s := j*outer.Dst, j*outer.Src
		for range inner.Len {
			to, from := unsafe.Add(dst, d), unsafe.Add(src, s)
			*(*W)(to) = *(*W)(from)
			*(*W)(unsafe.Add(to, last)) = *(*W)(unsafe.Add(from, last))
			d, s = d+inner.Dst, s+inner.Src
		}
	}
}

// copyWide moves one axis of items of any width.
func copyWide(dst, src unsafe.Pointer, width int, x Axis) {
	for i := range x.Len {
		to, from := (*byte)(unsafe.Add(dst, i*x.Dst)), (*byte)(unsafe.Add(src, i*x.Src))
		copy(unsafe.Slice(to, width), unsafe.Slice(from, width))
	}
}
