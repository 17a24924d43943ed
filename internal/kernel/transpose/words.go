package transpose

import (
	"encoding/binary"
	"unsafe"
)

// wordBytes is the width of the register in which plain Go transposes blocks of narrow items.
const wordBytes = 8

// wordBlocks transposes items of 1 or 2 bytes by blocks of a word a row. The last block on each axis overlaps its neighbour.
func (m *move) wordBlocks(width int) {
	side := wordBytes / width
	for a := 0; a < m.a.Len; a += side {
		a := min(a, m.a.Len-side)
		for b := 0; b < m.b.Len; b += side {
			b := min(b, m.b.Len-side)
			dst, src := unsafe.Add(m.dst, a*width+b*m.b.Dst), unsafe.Add(m.src, a*m.a.Src+b*width)
			if width == 1 {
				blockOfBytes(dst, src, m.b.Dst, m.a.Src)
			} else {
				blockOfPairs(dst, src, m.b.Dst, m.a.Src)
			}
		}
	}
}

func blockOfBytes(dst, src unsafe.Pointer, dstStride, srcStride int) {
	r0, r1 := swap8(loadRow(src, 0), loadRow(src, srcStride))
	r2, r3 := swap8(loadRow(src, 2*srcStride), loadRow(src, 3*srcStride))
	r4, r5 := swap8(loadRow(src, 4*srcStride), loadRow(src, 5*srcStride))
	r6, r7 := swap8(loadRow(src, 6*srcStride), loadRow(src, 7*srcStride))
	r0, r2 = swap16(r0, r2)
	r1, r3 = swap16(r1, r3)
	r4, r6 = swap16(r4, r6)
	r5, r7 = swap16(r5, r7)
	storeHalves(dst, 0, 4*dstStride, r0, r4)
	storeHalves(dst, dstStride, 5*dstStride, r1, r5)
	storeHalves(dst, 2*dstStride, 6*dstStride, r2, r6)
	storeHalves(dst, 3*dstStride, 7*dstStride, r3, r7)
}

func blockOfPairs(dst, src unsafe.Pointer, dstStride, srcStride int) {
	r0, r1 := swap16(loadRow(src, 0), loadRow(src, srcStride))
	r2, r3 := swap16(loadRow(src, 2*srcStride), loadRow(src, 3*srcStride))
	storeHalves(dst, 0, 2*dstStride, r0, r2)
	storeHalves(dst, dstStride, 3*dstStride, r1, r3)
}

// swap trades the odd fields of x, each some bits wide, for the even ones of y.
func swap(x, y uint64, bits uint, even uint64) (uint64, uint64) {
	t := (x>>bits ^ y) & even
	return x ^ t<<bits, y ^ t
}

func swap8(x, y uint64) (uint64, uint64)  { return swap(x, y, 8, 0x00ff00ff00ff00ff) }
func swap16(x, y uint64) (uint64, uint64) { return swap(x, y, 16, 0x0000ffff0000ffff) }

// storeHalves writes the first halves of x and y at one offset, and their second halves at another.
func storeHalves(p unsafe.Pointer, first, second int, x, y uint64) {
	binary.LittleEndian.PutUint64((*[wordBytes]byte)(unsafe.Add(p, first))[:], x&(1<<32-1)|y<<32)
	binary.LittleEndian.PutUint64((*[wordBytes]byte)(unsafe.Add(p, second))[:], x>>32|y&^(1<<32-1))
}

func loadRow(p unsafe.Pointer, offset int) uint64 {
	return binary.LittleEndian.Uint64((*[wordBytes]byte)(unsafe.Add(p, offset))[:])
}
