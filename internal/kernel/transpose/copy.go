package transpose

import "unsafe"

// Copy runs the plan on slices that start at the box's first item, and panics if the box does not fit in them.
// They may have any alignment, and the boxes must not overlap. It allocates nothing.
func (p *Plan) Copy(dst, src []byte) {
	if p.a.Len == 0 {
		return
	}
	_, _ = dst[p.last.Dst], src[p.last.Src]
	p.run(unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0]))
}
